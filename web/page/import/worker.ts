// Reads one set of files, and is then ended, which frees the memory that it took.

import type { Experiment } from "../../../pkg/saddle.js";
import { reportRejections } from "../../common/rejections.ts";
import { messageOf } from "../../lib/errors.ts";
import { loadExtras } from "../../lib/extras.ts";
import { type DataReading, type ReadOptions, readData } from "../../lib/read.ts";

export interface Order {
  files: File[];
  options: ReadOptions;
  /** The data that a run is waiting for, whose shape is the default. */
  needed?: Experiment["data"];
}

export interface Failure {
  message: string;
  /** The limit with which the files could be read, if only their size is at fault. */
  fits?: number;
}

export type News = { share: number } | { reading: DataReading } | { failure: Failure };

const PROGRESS_STEPS = 100;

function tell(news: News, transfer: Transferable[] = []): void {
  postMessage(news, { transfer });
}

const files: File[] = [];
reportRejections();

/** The files come a few at a time, and then the rest of the order. */
self.onmessage = ({ data }: MessageEvent<File[] | Omit<Order, "files">>) => {
  if (Array.isArray(data)) files.push(...data);
  else void read(data);
};

async function read({ options, needed }: Omit<Order, "files">): Promise<void> {
  let told = 0;
  const onProgress = (share: number): void => {
    if (Math.abs(share - told) * PROGRESS_STEPS < 1) return;
    told = share;
    tell({ share });
  };
  try {
    const defaults = needed ? (await loadExtras()).optionsFitting(needed) : {};
    const reading = await readData(files, { ...defaults, ...options, bytes: true, onProgress });
    tell({ reading }, [reading.values.buffer]);
  } catch (error) {
    tell({ failure: { message: messageOf(error), fits: (error as Failure).fits } });
  }
}
