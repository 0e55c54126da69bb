let pen: OffscreenCanvasRenderingContext2D | null | undefined;

/** An image file's pixels, turned upright. Colour profiles are ignored, as they are on the command line. */
export async function decodeImage(file: Uint8Array<ArrayBuffer>): Promise<ImageData> {
  const bitmap = await createImageBitmap(new Blob([file]), { colorSpaceConversion: "none" });
  try {
    const { width, height } = bitmap;
    if (pen?.canvas.width !== width || pen.canvas.height !== height) {
      pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
      if (!pen) throw new Error("the image is too large for a canvas");
      pen.globalCompositeOperation = "copy";
    }
    pen.drawImage(bitmap, 0, 0);
    return pen.getImageData(0, 0, width, height);
  } finally {
    bitmap.close();
  }
}
