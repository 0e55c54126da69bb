import { decode } from "../../pkg/saddle.js";
import { rest } from "../common/rest.ts";
import { firstAbove } from "../common/search.ts";
import { runLetter } from "../state/experiments.ts";
import type { Lab } from "../state/lab.ts";
import { type RunInfo, sizeOf } from "../worker/protocol.ts";
import { numberCell, textCell } from "./cells.ts";

const ROWS_AT_A_TIME = 2000;

const csv = (parts: BlobPart[]): Blob => new Blob(parts, { type: "text/csv" });

/** One row a run and step. A cell is empty where nothing was measured, and a loaded run's past is thinned. */
export async function curvesCsv({ records }: Lab): Promise<Blob> {
  const names = [...new Set(records.flatMap((record) => record.names))];
  const parts: BlobPart[] = [`run,objective,step,seconds,${names.map(textCell).join()}\n`];
  for (const [run, record] of records.entries()) {
    const tables = names.map((name) => record.tableOf(name));
    const stepAfter = (step: number): number =>
      Math.min(
        ...record.tables.map((table) => {
          const row = firstAbove(table.length, (at) => table.step(at), step);
          return row < table.length ? table.step(row) : Number.POSITIVE_INFINITY;
        }),
      );
    const end = record.step;
    for (let step = 0; step <= end; ) {
      let text = "";
      for (let rows = 0; rows < ROWS_AT_A_TIME && step <= end; rows++, step = stepAfter(step)) {
        const cells = tables.map((table, column) => {
          const row = table?.rowAt(step) ?? -1;
          return table?.step(row) === step ? numberCell(table.value(names[column], row)) : "";
        });
        const seconds = record.secondsAt(step).toFixed(4);
        text += `${[runLetter(run), record.info.experiment.objective.kind, step, seconds, ...cells].join()}\n`;
      }
      parts.push(new Blob([text]));
      await rest(0);
    }
  }
  return csv(parts);
}

export function columnsOf({ kind, shape, axes }: RunInfo): string[] {
  if (kind === "text") return ["text"];
  return Array.from(
    { length: sizeOf(shape) },
    (_, i) => axes?.[i].name ?? (kind === "points" ? "xy"[i] : `pixel_${i}`),
  );
}

/** Runs on different data share the columns of the widest. */
export async function samplesCsv({ records, shownStep }: Lab): Promise<Blob> {
  const columns = records.map(({ info }) => columnsOf(info)).reduce((a, b) => (b.length > a.length ? b : a));
  const parts = [`run,step,${columns.map(textCell).join()}\n`];
  for (const [run, { info, timeline }] of records.entries()) {
    const frame = timeline.upTo(shownStep).at(-1);
    const size = sizeOf(info.shape);
    for (let at = 0; frame && at < frame.samples.length; at += size) {
      const sample = frame.samples.subarray(at, at + size);
      const cells = info.alphabet ? decode(sample, size, info.alphabet).map(textCell) : Array.from(sample, numberCell);
      parts.push(`${runLetter(run)},${frame.step},${columns.map((_, i) => cells[i] ?? "").join()}\n`);
    }
    await rest(0);
  }
  return csv(parts);
}
