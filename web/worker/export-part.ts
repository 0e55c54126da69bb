// Samples for a file, a part at a time, so that the page can show progress and cancel.

import type { Trainer } from "../lib/trainer.ts";
import { writeRgba } from "../plot/pixels.ts";
import { sizeOf } from "./protocol.ts";

export type Side = "generated" | "real";

export interface PartRequest {
  side: Side;
  first: number;
  count: number;
}

export interface Part {
  /** Of the generator that made it. */
  step: number;
  /** Points or token ids. */
  values: Float32Array;
  /** Images. */
  pngs: Uint8Array[];
}

export async function exportPart(trainer: Trainer, { side, first, count }: PartRequest): Promise<Part> {
  const values = await (side === "real" ? trainer.trainingRows(first, count) : trainer.sampleFrom(first, count));
  const step = trainer.steps;
  if (trainer.kind !== "images") return { step, values, pngs: [] };
  return { step, values: new Float32Array(), pngs: await encode(values, trainer.shape) };
}

function encode(images: Float32Array, shape: number[]): Promise<Uint8Array[]> {
  const [[height, width], size] = [shape, sizeOf(shape)];
  const canvas = new OffscreenCanvas(width, height);
  // Without alpha the files are RGB, which every FID tool reads.
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  const pixels = new ImageData(width, height);
  return Promise.all(
    Array.from({ length: images.length / size }, async (_, image) => {
      writeRgba(images.subarray(image * size), shape, pixels, 0, 0);
      pen?.putImageData(pixels, 0, 0);
      return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
    }),
  );
}
