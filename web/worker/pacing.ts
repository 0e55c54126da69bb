// How the worker shares its time between training and looking.

import type { Speed } from "./protocol.ts";

/** Work that may take a set share of the time, by its measured cost. */
export class Chore {
  readonly #share: number;
  readonly #interval: number;
  #finished = Number.NEGATIVE_INFINITY;
  #lastCost = 0;
  #cost = 0;

  /** @param interval the least time between two runs, in ms */
  constructor(share: number, interval: number) {
    this.#share = share;
    this.#interval = interval;
  }

  /** With time to spare, training loses nothing and only the interval counts. */
  isDue(spare: boolean): boolean {
    const rest = spare ? this.#cost : this.#cost * (1 / this.#share - 1);
    return performance.now() - this.#finished >= Math.max(rest, this.#interval);
  }

  async run(work: () => Promise<unknown>): Promise<void> {
    const started = performance.now();
    await work();
    this.#finished = performance.now();
    const cost = this.#finished - started;
    // One slow run, as when a kernel is first compiled, must not freeze the view.
    this.#cost = Math.min(cost, this.#lastCost);
    this.#lastCost = cost;
  }
}

const SHORTEST_CHUNK_MS = 40;
/** A pause is to be answered within 200 ms. */
const LONGEST_CHUNK_MS = 150;

/** Sizes calls to `step`: short enough to answer a pause, long enough to hide the wait for the device. */
export class Chunker {
  size = 1;
  #quickest = Number.POSITIVE_INFINITY;

  /** The CPU has no wait to hide. */
  record(steps: number, ms: number, onCpu: boolean): void {
    this.#quickest = Math.min(this.#quickest, onCpu ? 0 : ms);
    const target = Math.min(Math.max(SHORTEST_CHUNK_MS, 8 * this.#quickest), LONGEST_CHUNK_MS);
    this.size = Math.max(1, Math.min(Math.floor((steps * target) / ms), 4 * steps, 16_384));
  }
}

const SNAPSHOT_SHARE = 0.04;
const SNAPSHOT_MS = { least: 3000, most: 7000 };
const LONGEST_SNAPSHOT_DELAY_MS = 2000;

/** Spaces snapshots by their cost, but never so far apart that a reload loses ten seconds. */
export class SnapshotClock {
  #finished = performance.now();
  #cost = 0;

  get isDue(): boolean {
    const interval = Math.min(Math.max(SNAPSHOT_MS.least, this.#cost / SNAPSHOT_SHARE), SNAPSHOT_MS.most);
    return performance.now() - this.#finished >= interval;
  }

  /** Puts off the next one, as when all is saved: an edit that ruins a run at once then spoils no snapshot. */
  restart(): void {
    this.#finished = performance.now();
  }

  /** How long paused runs wait for theirs, in ms, so that large ones are not saved at each of several clicks. */
  get delay(): number {
    return Math.min(10 * this.#cost, LONGEST_SNAPSHOT_DELAY_MS);
  }

  async run(work: () => Promise<unknown>): Promise<void> {
    const started = performance.now();
    await work();
    this.#finished = performance.now();
    this.#cost = this.#finished - started;
  }
}

/** Hands out steps at a set rate. */
export class Throttle {
  #owed = 0;
  #asked = performance.now();

  /** The whole steps now due. Time lost beyond a quarter of a second is not made up. */
  due(chosen: Speed, step: number): number {
    if (chosen === "max") return Number.POSITIVE_INFINITY;
    const speed = chosen === "ease" ? 40 + step / 4 : chosen;
    const now = performance.now();
    this.#owed = Math.min(this.#owed + ((now - this.#asked) * speed) / 1000, Math.max(1, speed / 4));
    this.#asked = now;
    return Math.floor(this.#owed);
  }

  spend(steps: number): void {
    this.#owed = Math.max(0, this.#owed - steps);
  }
}
