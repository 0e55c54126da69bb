// From a run's tables to the few hundred points that a chart can show.

import { firstAbove } from "../../common/search.ts";
import type { Line, Range } from "../../plot/Chart.tsx";
import { runLetter } from "../../state/experiments.ts";
import type { RunRecord } from "../../state/run-record.ts";
import { runColour } from "../../ui/theme.ts";
import type { ChartSpec } from "./charts.ts";

const MOST_POINTS = 300;
const DASH = [4, 3];

export interface Axes {
  against: "steps" | "seconds";
  logX: boolean;
  logY: boolean;
  /** From 0, for raw values, to 1. */
  smoothing: number;
  zoom?: Range;
}

export function xOf(record: RunRecord, step: number, { against }: Axes): number {
  return against === "steps" ? step : record.secondsAt(step);
}

export function linesOf({ curves, reference, againstInverse }: ChartSpec, records: RunRecord[], axes: Axes): Line[] {
  const alone = records.length === 1;
  const named = Object.entries(curves);
  const lines = records.flatMap((record, run) =>
    named.flatMap(([name, label], index): Line[] => {
      if (!record.names.includes(name)) return [];
      const own = alone ? label : named.length > 1 ? `${runLetter(run)} ${label}` : runLetter(run);
      return [{ label: own, colour: runColour(run), dash: index > 0 ? DASH : undefined, ...trace(record, name, axes) }];
    }),
  );
  const holder =
    reference && records.toSorted((a, b) => b.step - a.step).find((record) => record.tableOf(reference[0]));
  if (holder) lines.push({ label: reference[1], colour: "muted", dash: DASH, ...trace(holder, reference[0], axes) });
  if (againstInverse) lines.push(inverseGuide(lines[0]));
  return lines;
}

/** c/T, through the line's highest point. */
function inverseGuide({ x, y }: Line): Line {
  const peak = y.indexOf(Math.max(...y.filter((_, i) => x[i] > 0)));
  const from = x.slice(Math.max(0, peak)).filter((t) => t > 0);
  return { label: "1/T", colour: "muted", dash: DASH, x: from, y: from.map((t) => (y[peak] * x[peak]) / t) };
}

function trace(record: RunRecord, name: string, axes: Axes): Pick<Line, "x" | "y"> {
  const table = record.tableOf(name);
  if (!table) return { x: [], y: [] };
  const xAt = (row: number): number => xOf(record, table.step(row), axes);
  const rowAfter = (x: number): number => firstAbove(table.length, xAt, x);
  const first = axes.zoom ? Math.max(0, rowAfter(axes.zoom[0]) - 1) : 0;
  const last = Math.min(table.length - 1, axes.zoom ? rowAfter(axes.zoom[1]) : table.length);
  if (last < 0) return { x: [], y: [] };
  // Points and windows go by steps, not rows: a loaded run's past has far fewer rows a step than what follows it.
  const [from, to] = [table.step(first), table.step(last)];
  const spaced = (axes.logX ? geometricSteps : evenSteps)(from, to).map((step) => table.rowAt(step));
  const all = (): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const rows = last - first < MOST_POINTS ? all() : [...new Set([first, ...spaced, last])];

  const noisy = table !== record.scores && name !== "gradient_squared_mean";
  const share = noisy ? 0.15 * axes.smoothing ** 2 : 0;
  const window = (row: number): number => {
    const step = table.step(row);
    return row - table.rowAt(step - 1 - Math.floor(share * (axes.logX ? 4 * (step - from) : to - from)));
  };
  return { x: rows.map(xAt), y: rows.map((row) => table.mean(name, row, window(row))) };
}

/** Multiples of a power of two, so that a growing curve keeps its points and does not shimmer. */
function evenSteps(from: number, to: number): number[] {
  const stride = 2 ** Math.ceil(Math.log2(Math.max(1, (to - from) / MOST_POINTS)));
  const steps = [];
  for (let step = stride * Math.ceil(from / stride); step < to; step += stride) steps.push(step);
  return steps;
}

function geometricSteps(from: number, to: number): number[] {
  const ratio = ((to + 1) / (from + 1)) ** (1 / MOST_POINTS);
  const steps = [];
  for (let step = from; step < to; step = Math.max(step + 1, Math.floor(step * ratio))) steps.push(step);
  return steps;
}
