// The public library. Importing it loads the wasm, so everything here can be used at once.

import { presets as listPresets, type Preset } from "../../pkg/saddle.js";
import { loadLater } from "./later.ts";

export type { Edit, Experiment, Layer, Objective, Optimizer, Preset, Setting } from "../../pkg/saddle.js";
export { readLink, resize, resolve, settings, writeLink } from "../../pkg/saddle.js";
export { type DataReading, type ReadOptions, type ReadReport, readData } from "./read.ts";
export * from "./trainer.ts";

await loadLater();

/** Every preset, by name. */
export const presets: Readonly<Record<string, Preset>> = Object.fromEntries(
  listPresets().map((preset) => [preset.name, preset]),
);
