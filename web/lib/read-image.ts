import { decode } from "fast-png";

const PNG_START = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const SMALL = { pixels: 128 * 128, bytes: 1 << 17 };

let pen: OffscreenCanvasRenderingContext2D | null | undefined;

/** An image file's pixels, turned upright. Colour profiles are ignored, as they are on the command line. */
export async function decodeImage(file: Uint8Array<ArrayBuffer>): Promise<ImageData> {
  return isSmallPlainPng(file) ? decodePlainPng(file) : decodeInBrowser(file);
}

/** Grey or colour in 8 bits, with no palette, interlacing, colour key or rotation: what data sets are made of. */
function isSmallPlainPng(file: Uint8Array<ArrayBuffer>): boolean {
  const hasAt = (at: number, text: string): boolean =>
    String.fromCharCode(...file.subarray(at, at + text.length)) === text;
  if (file.length < 33 || file.length > SMALL.bytes || !hasAt(0, PNG_START)) return false;
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const [depth, colourType, , , interlacing] = file.subarray(24);
  if (view.getUint32(16) * view.getUint32(20) > SMALL.pixels || depth !== 8 || colourType === 3 || interlacing)
    return false;
  for (let at = 8; at + 8 <= file.length; at += 12 + view.getUint32(at)) {
    if (hasAt(at + 4, "tRNS") || hasAt(at + 4, "eXIf")) return false;
  }
  return true;
}

/** For a small image, asking the browser costs many times more than the decoding does. */
function decodePlainPng(file: Uint8Array): ImageData {
  const { width, height, channels, data } = decode(file, { checkCrc: true });
  const image = new ImageData(width, height);
  const [rgba, next, hasAlpha] = [image.data, channels < 3 ? 0 : 1, channels % 2 === 0];
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    for (let colour = 0; colour < 3; colour++) rgba[to + colour] = data[from + colour * next];
    rgba[to + 3] = hasAlpha ? data[from + channels - 1] : 255;
  }
  return image;
}

async function decodeInBrowser(file: Uint8Array<ArrayBuffer>): Promise<ImageData> {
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
