// Samples for a file, a part at a time, so that the page can show progress and cancel.

import { writeRgba } from "../common/pixels.ts";
import type { Trainer } from "../lib/trainer.ts";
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
  return { step, values: new Float32Array(), pngs: await encodeAll(values, trainer.shape) };
}

/** As RGB, which every FID tool reads. A canvas would add alpha, and in a private window noise. */
async function encodeAll(images: Float32Array, shape: number[]): Promise<Uint8Array[]> {
  const { encode } = await import("fast-png");
  const [[height, width], size] = [shape, sizeOf(shape)];
  const pixels = new ImageData(width, height);
  return Array.from({ length: images.length / size }, (_, image) => {
    writeRgba(images.subarray(image * size), shape, pixels, 0, 0);
    return encode({ width, height, channels: 3, data: pixels.data.filter((_, at) => at % 4 < 3) });
  });
}
