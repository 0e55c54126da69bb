import { rest } from "../common/rest.ts";
import { loadLater } from "../lib/later.ts";

const PATIENCE_MS = 1000;
const RETRY_MS = 2000;

/** The part of the wasm that scores and saves. On a slow or broken network, runs train on without it. */
export class Latecomer {
  isHere = false;
  readonly #onLateArrival: () => void;
  #waiting: Promise<void> | undefined;
  #isMissed = false;

  constructor(onLateArrival: () => void) {
    this.#onLateArrival = onLateArrival;
  }

  /** The first call sends for it, and waits a little. */
  async hasCome(): Promise<boolean> {
    this.#waiting ??= Promise.race([this.#fetch(), rest(PATIENCE_MS)]);
    await this.#waiting;
    this.#isMissed ||= !this.isHere;
    return this.isHere;
  }

  async #fetch(): Promise<void> {
    while (!this.isHere) {
      try {
        await loadLater();
        this.isHere = true;
      } catch {
        await rest(RETRY_MS);
      }
    }
    if (this.#isMissed) this.#onLateArrival();
  }
}
