import type { Backend } from "../lib/trainer.ts";

export type Mishap = "device" | "worker";

const MOST_IN_A_ROW = 3;

/** Counts the failures that a sitting has not got past, so that one which recurs does not restart it for ever. */
export class Mishaps {
  #count = 0;
  #step = 0;

  /** The back end to go on with, or none if it is time to give up. One that was asked for by name is never swapped. */
  note(mishap: Mishap, step: number, asked: Backend): Backend | undefined {
    this.#step = Math.max(this.#step, step);
    if (++this.#count > MOST_IN_A_ROW) return undefined;
    return mishap === "device" && asked === "auto" && this.#count > 1 ? "cpu" : asked;
  }

  savedAt(step: number): void {
    if (step > this.#step) this.forget();
  }

  forget(): void {
    this.#count = 0;
    this.#step = 0;
  }
}
