/** Saves a file, by default with the extension of its media type. */
export function download(file: Blob, stem: string, extension = file.type.split(/[/;]/)[1]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${stem}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function png(canvas: HTMLCanvasElement): Promise<Blob> {
  return new Promise((resolve, reject) => {
    canvas.toBlob((file) => (file ? resolve(file) : reject(new Error("there is nothing to draw yet"))));
  });
}
