import type { RunHistory, Trainer } from "../lib/trainer.ts";
import { isPlotted } from "./protocol.ts";

type Scores = Record<string, number>;

/** Devices round differently, which moves a floor by far less than this share. */
const SAME_FLOOR = 0.01;

/** Scores a run so that its curves go on from those that it came with. */
export class Scorer {
  readonly #trainer: Trainer;
  #samples: number | undefined;
  /** The last scores of a loaded run, until the first new ones. */
  #past: RunHistory["scores"][number] | undefined;

  constructor(trainer: Trainer, { scores }: RunHistory) {
    this.#trainer = trainer;
    // Few enough that scoring takes about as long as a step or two of an image or text network.
    this.#samples = isPlotted(trainer) ? 8000 : trainer.kind === "text" ? 2000 : 500;
    this.#past = scores.at(-1);
  }

  /** Gives nothing at a step that the run came with scores for. */
  async score(): Promise<Scores | undefined> {
    const past = this.#past;
    if (past?.step === this.#trainer.steps) return undefined;
    this.#past = undefined;
    const scores = await this.#trainer.metrics(this.#samples);
    if (!past || haveSameFloors(past.values, scores)) return scores;
    // Scores depend on the number of samples, and the command line and the library take more by default.
    this.#samples = undefined;
    return this.#trainer.metrics();
  }
}

function haveSameFloors(a: Scores, b: Scores): boolean {
  const floors = Object.keys(a).filter((name) => name.endsWith("_floor"));
  return !floors.some((name) => Math.abs(a[name] - b[name]) > SAME_FLOOR * Math.abs(a[name]));
}
