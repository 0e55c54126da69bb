/** Half of the 200 ms in which a pause is to be answered. */
const PATIENCE_MS = 100;

/**
 * A pause that the worker has yet to answer. Scoring on the CPU can keep it from answering for seconds, but it reads
 * the pause before its next step. So if it is still looking after a while, the runs have already stopped.
 */
export class Pause {
  state: "none" | "asked" | "halted" = "none";
  #isLooking = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  ask(onHalt: () => void): void {
    this.end();
    this.state = "asked";
    this.#timer = setTimeout(() => {
      if (!this.#isLooking) return;
      this.state = "halted";
      onHalt();
    }, PATIENCE_MS);
  }

  hear({ playing, isLooking }: { playing: boolean; isLooking: boolean }): void {
    this.#isLooking = isLooking;
    if (!playing) this.end();
  }

  end(): void {
    clearTimeout(this.#timer);
    this.state = "none";
  }
}
