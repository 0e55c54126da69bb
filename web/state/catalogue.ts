// The data sets and objectives on offer, and the presets that join them.

import { type Experiment, type Objective, type Preset, presets, resolve } from "../../pkg/saddle.js";
import { isOwn } from "../worker/messages.ts";

export const DEFAULT_PRESET = "ring-ipm";

export type Data = Experiment["data"];
export type ObjectiveKind = Objective["kind"];

export const DATA_TITLES: Record<string, string> = {
  ring: "Ring of 8 Gaussians",
  grid: "Grid of 25 Gaussians",
  gauss: "One Gaussian",
  moons: "Two moons",
  spiral: "Spiral",
  circle: "Circle",
  checkerboard: "Checkerboard",
  bumps: "Bumps (1-D)",
  digits: "Digits (8×8 images)",
  mnist: "MNIST (28×28)",
  fashion: "Fashion-MNIST (28×28)",
  emoji: "Emoji (32×32, colour)",
  words: "English words",
};

export const OBJECTIVE_TITLES: Record<ObjectiveKind, string> = {
  fogan: "First Order GAN",
  penalized_wgan: "Penalized WGAN",
  wgan_gp: "WGAN-GP",
  relativistic: "Relativistic (R3GAN)",
  non_saturating: "Non-saturating GAN",
  least_squares: "Least-squares GAN",
  grid_ipm: "IPM, grid oracle",
  kernel_ipm: "IPM, kernel oracle",
  neural_ipm: "IPM, neural oracle",
};

let listed: Preset[] | undefined;

/** Every preset but the benchmark's. */
export function shownPresets(): Preset[] {
  listed ??= presets().filter(({ name }) => !name.startsWith("bench-"));
  return listed;
}

/** A bundled set's name, or else the kind of data, such as "drawing". */
export function dataName(data: Data): string {
  return typeof data === "string" ? data : Object.keys(data)[0];
}

/** Data, with the name of its file if it is the user's. */
export type NamedData = Pick<Experiment, "data" | "source">;

export function dataTitle({ data, source }: NamedData): string {
  if (isOwn(data)) return source ?? "Your data";
  return DATA_TITLES[dataName(data)] ?? (dataName(data) === "drawing" ? "Your drawing" : "Benchmark noise");
}

/** The presets for this data. The user's own borrows the ring's, which `resolve` turns into ones for its kind. */
export function presetsFor(data: Data): Preset[] {
  const name = dataName(data) === "drawing" || isOwn(data) ? "ring" : data;
  const fitsGrid = !isOwn(data) || (typeof data === "object" && "own" in data && ["1", "2"].includes(data.own.join()));
  return shownPresets().filter(
    ({ experiment }) => experiment.data === name && (fitsGrid || experiment.objective.kind !== "grid_ipm"),
  );
}

/** The tuned experiment for the first of `kinds` that fits the data. */
export function recipe({ data, source }: NamedData, kinds: ObjectiveKind[], seed: number): Experiment {
  const fitting = presetsFor(data);
  const [preset] = kinds.flatMap((kind) => fitting.filter(({ experiment }) => experiment.objective.kind === kind));
  if (!preset) throw new Error(`objective: ${OBJECTIVE_TITLES[kinds[0]]} has no preset for this data`);
  return resolve({ preset: preset.name, data, source, seed });
}

/** The preset that this experiment is, seed aside. */
export function presetOf(experiment: Experiment): Preset | undefined {
  const text = JSON.stringify(experiment);
  return shownPresets().find(
    ({ experiment: shipped }) =>
      dataName(shipped.data) === dataName(experiment.data) &&
      JSON.stringify({ ...shipped, seed: experiment.seed }) === text,
  );
}

export function race(experiment: Experiment): Experiment[] {
  const entrants: ObjectiveKind[][] = [
    ["fogan"],
    ["wgan_gp"],
    ["non_saturating"],
    ["grid_ipm", "kernel_ipm", "neural_ipm", "relativistic"],
  ];
  return entrants.map((kinds) => recipe(experiment, kinds, experiment.seed));
}
