// Any number of fresh samples of the selected run, as a file.

import { decode } from "../../pkg/saddle.js";
import { formatCount } from "../common/format.ts";
import type { Lab } from "../state/lab.ts";
import type { Part, PartRequest, Side } from "../worker/export-part.ts";
import { type RunInfo, sizeOf } from "../worker/protocol.ts";
import { numberCell, textCell } from "./cells.ts";
import { columnsOf } from "./csv.ts";

/** A plain zip holds at most 65,535 files and 4 GiB. */
export const MOST_SAMPLES = { images: 65_000, text: 1_000_000, points: 1_000_000 };
const MOST_ZIP_BYTES = 4e9;
/** Few enough that the page handles a part within a frame or two. */
const PART_VALUES = { images: 1 << 18, text: 1 << 14, points: 1 << 13 };
const MOST_PART_IMAGES = 256;

export interface Job {
  count: number;
  signal: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

const infoOf = (lab: Lab): RunInfo => lab.records[lab.selected].info;

async function* partsOf(lab: Lab, side: Side, { count, signal, onProgress }: Job): AsyncGenerator<Part> {
  const [run, info] = [lab.selected, infoOf(lab)];
  const total = side === "real" ? Math.min(count, info.rows) : count;
  const fitting = Math.ceil(PART_VALUES[info.kind] / sizeOf(info.shape));
  const atOnce = info.kind === "images" ? Math.min(fitting, MOST_PART_IMAGES) : fitting;
  const ask = (part: PartRequest) => lab.engine.callLong(({ session }) => session.exportPart(run, part));
  onProgress(0, total);
  if (side === "generated") await lab.pause();
  // The last sample first, so that too large a number is refused at once.
  const { step } = await ask({ side, first: total - 1, count: 1 });
  for (let first = 0; first < total; first += atOnce) {
    const part = await ask({ side, first, count: Math.min(atOnce, total - first) });
    signal.throwIfAborted();
    const isSameRun = lab.records[run]?.info === info && (side === "real" || part.step === step);
    if (!isSameRun) throw new Error("the run changed meanwhile");
    yield part;
    onProgress(Math.min(total, first + atOnce), total);
  }
}

/** One folder of numbered PNGs, named for their side. */
export async function imagesZip(lab: Lab, side: Side, job: Job): Promise<Blob> {
  const { Zip, ZipPassThrough } = await import("fflate");
  const chunks: BlobPart[] = [];
  const blobs: Blob[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk as BlobPart);
  });
  let [number, bytes] = [0, 0];
  for await (const { pngs } of partsOf(lab, side, job)) {
    for (const png of pngs) {
      const file = new ZipPassThrough(`${side}/${String(number++).padStart(5, "0")}.png`);
      zip.add(file);
      file.push(png, true);
    }
    blobs.push(new Blob(chunks.splice(0)));
    bytes += blobs[blobs.length - 1].size;
    if (bytes > MOST_ZIP_BYTES) throw new Error(`a zip holds 4 GB, which is under ${formatCount(number)} such images`);
  }
  zip.end();
  return new Blob([...blobs, ...chunks], { type: "application/zip" });
}

async function textFile(lab: Lab, job: Job, head: string, type: string, write: (values: Float32Array) => string[]) {
  const blobs = [new Blob([head])];
  for await (const { values } of partsOf(lab, "generated", job))
    blobs.push(new Blob([`${write(values).join("\n")}\n`]));
  return new Blob(blobs, { type });
}

export function linesText(lab: Lab, job: Job): Promise<Blob> {
  const { shape, alphabet = "" } = infoOf(lab);
  return textFile(lab, job, "", "text/plain", (tokens) => decode(tokens, shape[0], alphabet));
}

/** In their own units, under their columns' names. */
export function pointsCsv(lab: Lab, job: Job): Promise<Blob> {
  const names = columnsOf(infoOf(lab));
  const dim = names.length;
  const rows = (values: Float32Array): string[] =>
    Array.from({ length: values.length / dim }, (_, row) =>
      Array.from(values.subarray(row * dim, (row + 1) * dim), numberCell).join(),
    );
  return textFile(lab, job, `${names.map(textCell).join()}\n`, "text/csv", rows);
}
