// The few words beside a picture's title.

import { formatValue } from "../common/format.ts";
import type { RunRecord } from "../state/run-record.ts";
import { EXTENT, type Frame, type Neighbours, type Space } from "../worker/protocol.ts";
import { inView } from "./ticks.ts";

const NOTED_PERCENT = 5;

/** The score that says most about a run. */
export function scoreNote(record: RunRecord, step: number): string {
  if (record.error) return "stopped";
  const [tv, modes, total, frechet, jsd] = ["tv", "modes", "modes_total", "frechet", "jsd_3"].map((name) =>
    record.valueAt(name, step),
  );
  if (frechet !== undefined) return `Fréchet ${formatValue(frechet)}`;
  if (jsd !== undefined) return `3-gram JSD ${jsd.toFixed(2)}`;
  if (tv === undefined) return "";
  return `${modes === undefined ? "" : `${modes}/${formatValue(total)} modes · `}TV ${tv.toFixed(2)}`;
}

/** Axes leave out the data's outliers, so a generator's points may be missed too. */
export function hiddenNote({ axes }: Space, frame?: Frame): string {
  if (!axes || axes.length > 2 || !frame) return "";
  const { samples } = frame;
  let hidden = 0;
  for (let at = 0; at < samples.length; at += axes.length) {
    if (axes.some((axis, column) => Math.abs(inView(samples[at + column], axis)) > EXTENT)) hidden++;
  }
  const percent = Math.round((100 * hidden * axes.length) / samples.length);
  return percent >= NOTED_PERCENT ? `${percent}% out of view` : "";
}

const median = (values: Float32Array): number | undefined => values.toSorted()[values.length >> 1];

/** How near the samples are to the training set, beside how near its own samples are to each other. */
export function nearnessNote({ kind }: Space, { distances, spacing }: Neighbours): string {
  if (kind === "images") return `distance ${formatValue(median(distances))} · real ${formatValue(median(spacing))}`;
  const copies = (among: Float32Array): string =>
    `${among.filter((distance) => distance === 0).length}/${among.length}`;
  return `copies ${copies(distances)} · real ${copies(spacing)}`;
}
