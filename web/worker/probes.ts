// The fixed inputs on which the page looks at the two nets.

import type { Experiment } from "../../pkg/saddle.js";
import { type Axis, EXTENT, FIELD_SIDE, MESH_SIDE, SHEET_SIZE } from "./protocol.ts";

const LINE_NODES = 241;
/** The share of points at each end of a column that may fall off the view, so that one outlier cannot squash the rest. */
const OUTLYING = 0.005;

/** Node i of n, spread over [-1, 1]. */
const node = (i: number, n: number): number => (2 * i) / (n - 1) - 1;

/** Axes that fit these points. */
export function fitAxes(points: Float32Array, dimensions: number, names: string[]): Axis[] {
  const rows = points.length / dimensions;
  const margin = Math.floor(OUTLYING * rows);
  return Array.from({ length: dimensions }, (_, column) => {
    const sorted = Float32Array.from({ length: rows }, (_, row) => points[row * dimensions + column]).sort();
    const [low, high] = [sorted[margin], sorted[rows - 1 - margin]];
    const unit = (high - low) / 2 || (sorted[rows - 1] - sorted[0]) / 2 || Math.max(1, 1e-5 * Math.abs(low));
    return { name: names[column] || `column ${column + 1}`, centre: (low + high) / 2, unit };
  });
}

/** Points that cover the view: a line in 1-D, a lattice in 2-D. */
export function fieldPoints(dimensions: number, axes?: Axis[]): Float32Array {
  const nodes = fieldNodes(dimensions);
  return axes ? nodes.map((x, i) => axes[i % dimensions].centre + x * axes[i % dimensions].unit) : nodes;
}

function fieldNodes(dimensions: number): Float32Array {
  if (dimensions === 1) return Float32Array.from({ length: LINE_NODES }, (_, i) => EXTENT * node(i, LINE_NODES));
  const points = new Float32Array(2 * FIELD_SIDE ** 2);
  for (let i = 0; i < FIELD_SIDE ** 2; i++) {
    points[2 * i] = EXTENT * node(i % FIELD_SIDE, FIELD_SIDE);
    points[2 * i + 1] = EXTENT * node(Math.floor(i / FIELD_SIDE), FIELD_SIDE);
  }
  return points;
}

/** A grid over the first two latent coordinates that spans most of `drawn`, the others held at their mean. */
export function meshLatents({ kind, dim }: Experiment["latent"], drawn: Float32Array): Float32Array {
  const rows = drawn.length / dim;
  const mean = new Float32Array(dim);
  for (let i = 0; i < drawn.length; i++) mean[i % dim] += drawn[i] / rows;
  const offsets = Float32Array.from({ length: rows }, (_, row) => Math.abs(drawn[row * dim] - mean[0])).sort();
  const reach = offsets[Math.floor(0.96 * rows)];
  const round = kind === "ball" || kind === "centred_ball";

  const latents = new Float32Array(MESH_SIDE ** 2 * dim);
  for (let i = 0; i < MESH_SIDE ** 2; i++) {
    const u = node(i % MESH_SIDE, MESH_SIDE);
    const v = node(Math.floor(i / MESH_SIDE), MESH_SIDE);
    // A square's corners would lie outside a ball, so there it is bent into a disc.
    const bend = (other: number): number => (round ? Math.sqrt(1 - other ** 2 / 2) : 1);
    latents.set(mean, i * dim);
    latents[i * dim] += reach * u * bend(v);
    if (dim > 1) latents[i * dim + 1] += reach * v * bend(u);
  }
  return latents;
}

/** A sheet of latents that goes from each of `drawn` to the next in `stride` steps. */
export function pathLatents({ kind, dim }: Experiment["latent"], drawn: Float32Array, stride: number): Float32Array {
  return Float32Array.from({ length: SHEET_SIZE * dim }, (_, i) => {
    const place = Math.floor(i / dim);
    const [from, t] = [Math.floor(place / stride) * dim + (i % dim), (place % stride) / stride];
    // A straight line between normal latents passes nearer the origin than any that the generator has seen.
    const [leaving, nearing] =
      kind === "normal" ? [Math.cos((t * Math.PI) / 2), Math.sin((t * Math.PI) / 2)] : [1 - t, t];
    return leaving * drawn[from] + nearing * drawn[from + dim];
  });
}
