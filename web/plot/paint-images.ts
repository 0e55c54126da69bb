import { writeRgba } from "../common/pixels.ts";
import { colour } from "../ui/theme.ts";
import { SHEET_SIZE, sheetColumns, sizeOf } from "../worker/protocol.ts";
import { drawable } from "./raster.ts";
import type { Pen, Scene } from "./scene.ts";

/** Opaque dark grey, as little-endian RGBA. */
const GUTTER = 0xff303030;

/** Images in [-1, 1], NHWC, as a sheet with a dark grey pixel between them. By default it is about square. */
export function imageSheet(values: Float32Array, shape: number[], columns?: number): ImageData {
  const [[height, width], size] = [shape, sizeOf(shape)];
  const count = values.length / size;
  columns ??= count === SHEET_SIZE ? sheetColumns(shape) : Math.ceil(Math.sqrt(count));
  const sheet = new ImageData(columns * (width + 1) - 1, Math.ceil(count / columns) * (height + 1) - 1);
  new Uint32Array(sheet.data.buffer).fill(GUTTER);
  for (let image = 0; image < count; image++) {
    const [left, top] = [(image % columns) * (width + 1), Math.floor(image / columns) * (height + 1)];
    writeRgba(values.subarray(image * size), shape, sheet, left, top);
  }
  return sheet;
}

/** As large as fits, in the middle of a box. Returns where it lies. */
function paintSheet(pen: Pen, sheet: ImageData, [left, top, width, height]: number[]): number[] {
  const zoom = Math.min(width / sheet.width, height / sheet.height);
  const [w, h] = [zoom * sheet.width, zoom * sheet.height];
  const [x, y] = [left + (width - w) / 2, top + (height - h) / 2];
  // Sharp pixels look uneven unless each covers a few of the screen's.
  pen.imageSmoothingEnabled = zoom * pen.getTransform().a < 2.5;
  pen.drawImage(drawable(sheet), x, y, w, h);
  return [x, y, w, h];
}

/** Bands of two rows, each marked with its colour: samples, and under each its partner. */
function paintPartners(pen: Pen, side: number, samples: Float32Array, partners: Float32Array, shape: number[]): void {
  const columns = sheetColumns(shape);
  const [row, gap] = [columns * sizeOf(shape), side / 60];
  const bands = partners.length / row;
  const pitch = (side + gap) / bands;
  const both = new Float32Array(2 * row);
  for (let band = 0; band < bands; band++) {
    both.set(samples.subarray(band * row, (band + 1) * row));
    both.set(partners.subarray(band * row, (band + 1) * row), row);
    const box = [1.5 * gap, band * pitch, side - 1.5 * gap, pitch - gap];
    const [x, y, , height] = paintSheet(pen, imageSheet(both, shape, columns), box);
    (["generated", "real"] as const).forEach((name, i) => {
      pen.fillStyle = colour(name);
      pen.fillRect(x - 1.5 * gap, y + (i * height) / 2, gap, height / 2);
    });
  }
}

export function paintImages(pen: Pen, side: number, { frames, space: { shape }, partners }: Scene): void {
  const frame = frames.at(-1);
  if (frame && partners) paintPartners(pen, side, frame.samples, partners, shape);
  else if (frame) paintSheet(pen, imageSheet(frame.samples, shape), [0, 0, side, side]);
}
