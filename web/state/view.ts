// What the page shows of its runs, and how it plays them. All of it travels in the link.

import type { Backend } from "../lib/trainer.ts";
import type { Speed } from "../worker/protocol.ts";

export const LAYERS = {
  real: "Real",
  generated: "Generated",
  density: "Density",
  critic: "Critic",
  arrows: "Gradients",
  mesh: "Latent grid",
  trails: "Trails",
  exact: "Exact critic",
  dataset: "Real data",
  interpolation: "Interpolation",
  nearest: "Nearest",
};

export const PANELS = {
  samples: "Samples",
  controls: "Play controls",
  layers: "Layer toggles",
  timeline: "Timeline",
  diagram: "Model diagram",
  curves: "Curves",
};

export const BACKENDS: Record<Backend, string> = { auto: "Automatic", webgpu: "WebGPU", cpu: "CPU" };

export type LayerName = keyof typeof LAYERS;
export type Panel = keyof typeof PANELS;

export interface View {
  backend: Backend;
  speed: Speed;
  /** Where play pauses. By default, the end of the longest schedule. */
  stop?: number;
  layers: LayerName[];
  lesson?: string;
  /** In an embed, the panels shown. */
  embed?: Panel[];
}

export const DEFAULT_VIEW: View = {
  backend: "auto",
  speed: "ease",
  layers: ["real", "generated", "critic", "dataset"],
};

export function toggled<T>(list: T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
