import { firstAbove } from "../common/search.ts";
import type { Frame } from "../worker/protocol.ts";

const MOST_FRAMES = 240;
const MOST_BYTES = 16 * 2 ** 20;
/** The latest frames are never thinned, so that trails are smooth. */
const RECENT = 12;

/** A run's frames in bounded memory: the longer the run, the further apart they are. */
export class Timeline {
  readonly frames: Frame[] = [];

  add(frame: Frame): void {
    const { frames } = this;
    if (frames.at(-1)?.step === frame.step) frames.pop();
    frames.push(frame);
    const room = Math.max(2 * RECENT, Math.min(MOST_FRAMES, MOST_BYTES / frame.samples.byteLength));
    if (frames.length > room) frames.splice(this.#leastMissed(), 1);
  }

  /** Forgets the frames after `step`. */
  rewind(step: number): void {
    this.frames.length = firstAbove(this.frames.length, (i) => this.frames[i].step, step);
  }

  /** The last frame at or before `step`, preceded by the few before it. */
  upTo(step: number): Frame[] {
    const end = firstAbove(this.frames.length, (i) => this.frames[i].step, step);
    return this.frames.slice(Math.max(0, end - RECENT), end);
  }

  /** The frame whose loss leaves the smallest gap. Gaps are in √step, since most happens early. */
  #leastMissed(): number {
    const gap = (i: number): number => Math.sqrt(this.frames[i + 1].step) - Math.sqrt(this.frames[i - 1].step);
    let least = 1;
    for (let i = 2; i < this.frames.length - RECENT; i++) if (gap(i) < gap(least)) least = i;
    return least;
  }
}
