import type { LayerName } from "../state/view.ts";
import { EXTENT, type Frame, type Space } from "../worker/protocol.ts";

/** One square picture of a run. */
export interface Scene {
  space: Space;
  real: Float32Array;
  /** The last is shown; those before it leave the trails. */
  frames: Frame[];
  layers: LayerName[];
  /** The node of the latent grid to pick out. */
  meshNode?: number;
  /** Of points in many dimensions, the first column shown. */
  firstColumn?: number;
  /** A training sample to show with each of the first samples. */
  partners?: Float32Array;
}

export type Pen = CanvasRenderingContext2D;

/** Where a coordinate falls across a picture `side` wide. */
export const across = (x: number, side: number): number => (side * (1 + x / EXTENT)) / 2;

export const down = (y: number, side: number): number => across(-y, side);

export function rangeOf(values: Float32Array): [low: number, high: number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}
