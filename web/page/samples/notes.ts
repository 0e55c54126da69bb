// The few words beside a picture's title.

import { formatValue } from "../../plot/format.ts";
import type { RunRecord } from "../../state/run-record.ts";
import type { Neighbours, Space } from "../../worker/protocol.ts";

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

const median = (values: Float32Array): number | undefined => values.toSorted()[values.length >> 1];

/** How near the samples are to the training set, beside how near its own samples are to each other. */
export function nearnessNote({ kind }: Space, { distances, spacing }: Neighbours): string {
  if (kind === "images") return `distance ${formatValue(median(distances))} · real ${formatValue(median(spacing))}`;
  const copies = (among: Float32Array): string =>
    `${among.filter((distance) => distance === 0).length}/${among.length}`;
  return `copies ${copies(distances)} · real ${copies(spacing)}`;
}
