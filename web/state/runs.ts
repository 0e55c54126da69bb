import type { OpenedRun, Snapshot } from "../worker/messages.ts";
import type { Report } from "../worker/protocol.ts";
import { RateMeter } from "./rate.ts";
import { RunRecord } from "./run-record.ts";
import type { Sitting } from "./sitting.ts";

/** A sitting that the worker has opened, and all that it has said of it. */
export class Runs {
  readonly sitting: Sitting;
  records: RunRecord[];
  meter = new RateMeter();
  /** Whether the worker has lost them, so that they have to be opened again from their snapshot. */
  areLost = false;
  /** Each run as it reached its snapshot's step, without what was done to it while paused there. */
  #untouched: Snapshot;
  #counted = performance.now();

  constructor(sitting: Sitting, opened: OpenedRun[]) {
    this.sitting = sitting;
    this.records = opened.map((run, index) => RunRecord.of(run, sitting.snapshot[index]));
    this.#untouched = sitting.snapshot;
  }

  get step(): number {
    return Math.max(0, ...this.records.map((record) => record.step));
  }

  /** The snapshot, with each failed run as it was before the edits that may have ended it. */
  get lastGood(): Snapshot {
    return this.records.map(({ error }, index) => (error ? this.#untouched : this.sitting.snapshot)[index]);
  }

  reopened(opened: OpenedRun[]): void {
    this.records = this.records.map((record, index) => record.rewind(opened[index], this.sitting.snapshot[index]));
    this.meter = new RateMeter();
    this.areLost = false;
  }

  /** Returns the index of a run that has just failed, or -1. */
  addReport({ playing, runs }: Report): number {
    const failed = runs.findIndex((run, index) => run.error && !this.records[index].error);
    for (const [index, run] of runs.entries()) this.records[index].add(run);
    this.meter.mark(this.step, playing);
    return failed;
  }

  addSnapshot(taken: Snapshot): void {
    const { sitting } = this;
    const snapshot = taken.map((saved, index) => saved && this.records[index].complete(saved));
    const now = performance.now();
    sitting.spent += (now - this.#counted) / 1000;
    this.#counted = now;
    sitting.snapshot = snapshot.map((saved, index) => saved ?? sitting.snapshot[index]);
    this.#untouched = snapshot.map((saved, index) => {
      const before = this.#untouched[index];
      return saved && saved.step !== (before?.step ?? 0) ? saved : before;
    });
  }
}
