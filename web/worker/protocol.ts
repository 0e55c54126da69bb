// What the page and its worker say to each other.

import type { Experiment, Kind } from "../../pkg/saddle.js";

/** Points are shown over [-EXTENT, EXTENT] on each axis, in the units of `Axis`. */
export const EXTENT = 1.2;
/** Nodes a side of the lattice on which a 2-D critic is evaluated. */
export const FIELD_SIDE = 45;
/** Nodes a side of the latent grid. */
export const MESH_SIDE = 25;
/** Images or lines of text in a frame. */
export const SHEET_SIZE = 64;

/** The optional parts of a frame. */
export interface Wanted {
  critic: boolean;
  arrows: boolean;
  mesh: boolean;
  exact: boolean;
  interpolation: boolean;
  nearest: boolean;
}

/** The training samples nearest to the first few of a frame. */
export interface Neighbours {
  samples: Float32Array;
  distances: Float32Array;
  /** For comparison, the distances from some training samples to their own nearest. */
  spacing: Float32Array;
}

/** What a run looks like at one step, in the data's own units. */
export interface Frame {
  step: number;
  samples: Float32Array;
  /** The critic on the lattice, row by row from the bottom; on 1-D data, along the line. */
  critic?: Float32Array;
  /** The optimal critic of the samples, laid out like `critic`. */
  exact?: Float32Array;
  /** The critic's gradient at the first few samples. */
  arrows?: Float32Array;
  /** The generator's image of `RunInfo.meshLatents`. */
  mesh?: Float32Array;
  /** Samples along a path through latent space, which passes one of the first latents at the start of each row. */
  interpolation?: Float32Array;
  nearest?: Neighbours;
}

/** Where a column of points is shown: `centre` in the middle, and `centre + unit` near the edge. */
export interface Axis {
  name: string;
  centre: number;
  unit: number;
}

/** What a run's samples are. */
export interface Space {
  kind: Kind;
  shape: number[];
  alphabet?: string;
  /** Absent for the built-in points, which lie in [-1, 1]. */
  axes?: Axis[];
}

/** What never changes in a run. */
export interface RunInfo extends Space {
  backend: "webgpu" | "cpu";
  adapter: string;
  fallback?: string;
  /** The number of training samples. */
  rows: number;
  series: string[];
  experiment: Experiment;
  real: Float32Array;
  /** The first latents of the fixed stream. */
  latents: Float32Array;
  meshLatents: Float32Array;
}

/** What a run has done since its last report. */
export interface RunReport {
  step: number;
  /** Time spent on this run's steps alone. */
  seconds: number;
  /** One row of `RunInfo.series` a step, ending at `step`. */
  history: Float32Array;
  frame?: Frame;
  scores?: Record<string, number>;
  diagnostics?: Record<string, number>;
  /** Why the run has stopped for good. */
  error?: string;
}

export interface Report {
  playing: boolean;
  /** Views and scores come next, and another report before any step. */
  isLooking: boolean;
  runs: RunReport[];
}

/** Steps a second at most. `ease` starts slowly, while there is most to see, and has no upper limit. */
export type Speed = number | "ease" | "max";

export interface Controls {
  speed: Speed;
  /** Play pauses on reaching this step. */
  stop: number;
  wanted: Wanted;
  /** Suspends play without ending it, for a figure that is off screen. */
  held: boolean;
}

/** `critic-turn` is all of a step's critic updates. */
export type Move = "step" | "critic" | "critic-turn" | "generator";

export const sizeOf = (shape: number[]): number => shape.reduce((product, side) => product * side);

export const isPlotted = ({ kind, shape }: Space): boolean => kind === "points" && shape[0] <= 2;

/** Columns of a sheet: the power of two that makes it nearest to square. */
export function sheetColumns([height, width = height]: number[]): number {
  return 2 ** Math.min(4, Math.max(2, Math.round(Math.log2((SHEET_SIZE * height) / width) / 2)));
}

export function hasExactCritic({ objective }: Experiment): boolean {
  return objective.kind === "fogan" || objective.kind === "penalized_wgan";
}
