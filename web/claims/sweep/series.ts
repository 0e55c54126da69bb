// A sweep's cells, arranged for showing.

import type { Axis, Cell, Spread } from "../../../pkg/extras.js";
import { formatSetting } from "../../common/format.ts";

export interface RangeSeries {
  label: string;
  /** For each value of the first axis. There is none where no run has finished. */
  spreads: (Spread | undefined)[];
}

export function spreadOf(cell: Cell, score: string): Spread | undefined {
  return cell.spreads.find(([name]) => name === score)?.[1];
}

/** One series for each value of the second axis, if there is one. */
export function rangeSeries(axes: Axis[], cells: Cell[], score: string, secondName = axes[1]?.setting): RangeSeries[] {
  const count = axes[0].values.length;
  const labels = axes[1]?.values.map((value) => `${secondName} = ${formatSetting(value)}`) ?? ["median and range"];
  return labels.map((label, i) => ({
    label,
    spreads: cells.slice(i * count, (i + 1) * count).map((cell) => spreadOf(cell, score)),
  }));
}

export function divergedFacts(cells: Cell[]): [string, string][] {
  const total = (key: "runs" | "diverged"): number => cells.reduce((sum, cell) => sum + cell[key], 0);
  return [["Runs that diverged", `${total("diverged")} of ${total("runs")}`]];
}
