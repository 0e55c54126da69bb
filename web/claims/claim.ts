// What a claim is, and the three ways in which one is measured.

import { proxy } from "comlink";
import { type Experiment, planSweep, reportSweep } from "../../pkg/extras.js";
import type { ChartProps } from "../plot/Chart.tsx";
import type formulas from "./formulas/typeset.json";
import type { Bench } from "./job.ts";
import type { RangeChartProps } from "./sweep/RangeChart.tsx";
import { runSweep } from "./sweep/run.ts";

export interface Evidence {
  charts?: ChartProps[];
  ranges?: RangeChartProps[];
  pictures?: { title: string; real: Float32Array; samples: Float32Array }[];
  /** Each a label, and a figure as text. */
  facts: [string, string][];
}

export interface Claim {
  id: keyof typeof formulas;
  source: string;
  title: string;
  statement: string;
  method: string;
  verdict: "Holds" | "Holds in part" | "Holds once corrected" | "Fails";
  /** Where measurement and paper part ways. */
  finding: string;
  /** How long it takes on the CPU, unless that is a moment. */
  duration?: string;
  /** Labels and fragments of runs in the laboratory, and of longer sweeps. */
  runs?: [string, string][];
  sweeps?: [string, string][];
  measure: (bench: Bench) => Promise<Evidence>;
}

export function compute(id: Claim["id"], { engine, progress }: Bench) {
  return engine.measure(id, proxy(progress));
}

export function watch(experiment: Experiment, ends: number[], { engine, backend, progress }: Bench) {
  return engine.watch(experiment, ends, backend, proxy(progress));
}

export async function sweep(link: string, bench: Bench) {
  const plan = planSweep(link);
  return { ...plan.sweep, ...reportSweep(link, await runSweep(plan.runs, bench)) };
}

/** `stride`, twice that, and so on up to `steps`. */
export function every(stride: number, steps: number): number[] {
  return Array.from({ length: steps / stride }, (_, i) => (i + 1) * stride);
}
