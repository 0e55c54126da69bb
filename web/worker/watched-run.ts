import { messageOf } from "../lib/errors.ts";
import type { Trainer } from "../lib/trainer.ts";
import { fieldPoints, meshLatents } from "./probes.ts";
import { type Frame, hasExactCritic, type Move, type RunInfo, type RunReport, type Wanted } from "./protocol.ts";

const POINTS = 1500;
const IMAGES = 64;
const ARROWS = 160;
const SCORED_SAMPLES = 8000;

/** A trainer, and what has been seen of it since the last report. A failure stops this run alone. */
export class WatchedRun {
  readonly trainer: Trainer;
  readonly info: RunInfo;
  /** What was thrown, if the run has failed. */
  failure: unknown;
  readonly #field: Float32Array | undefined;
  #seen: Pick<RunReport, "frame" | "scores" | "diagnostics"> = {};
  #seconds = 0;
  #error: string | undefined;

  private constructor(trainer: Trainer, info: RunInfo) {
    this.trainer = trainer;
    this.info = info;
    this.#field = info.shape.length === 1 && info.shape[0] <= 2 ? fieldPoints(info.shape[0]) : undefined;
  }

  static async watch(trainer: Trainer): Promise<WatchedRun> {
    const { backend, adapter, fallback, shape, series, experiment } = trainer;
    const real = await trainer.real(sampleCount(shape));
    const latents = await trainer.latents(400);
    const mesh = meshLatents(experiment.latent, latents);
    const info = { backend, adapter, fallback, shape, series, experiment, real, latents, meshLatents: mesh };
    return new WatchedRun(trainer, info);
  }

  get failed(): boolean {
    return this.#error !== undefined;
  }

  step(steps: number): Promise<void> {
    return this.#train(() => this.trainer.step(steps));
  }

  move(move: Move): Promise<void> {
    if (move === "step") return this.step(1);
    if (move === "generator") return this.#train(() => this.trainer.stepGenerator());
    const updates = move === "critic" ? 1 : this.info.experiment.critic_steps;
    return this.#train(async () => {
      for (let i = 0; i < updates; i++) await this.trainer.stepCritic();
    });
  }

  photograph(wanted: Wanted): Promise<void> {
    return this.#attempt(async () => {
      const { trainer, info } = this;
      const frame: Frame = { step: trainer.steps, samples: await trainer.sample(sampleCount(info.shape)) };
      if (this.#field && wanted.critic) frame.critic = await trainer.critic(this.#field);
      if (this.#field && wanted.exact && hasExactCritic(info.experiment)) {
        frame.exact = await trainer.exactCritic(this.#field);
      }
      if (this.#field && info.shape[0] === 2) {
        if (wanted.arrows) frame.arrows = await trainer.criticGradient(frame.samples.subarray(0, 2 * ARROWS));
        if (wanted.mesh) frame.mesh = await trainer.generate(info.meshLatents);
      }
      this.#seen.frame = frame;
    });
  }

  score(): Promise<void> {
    return this.#attempt(async () => {
      const metrics = Object.entries(await this.trainer.metrics(SCORED_SAMPLES));
      this.#seen.scores = Object.fromEntries(metrics.filter(([name]) => !this.info.series.includes(name)));
    });
  }

  diagnose(): Promise<void> {
    return this.#attempt(async () => {
      this.#seen.diagnostics = await this.trainer.diagnostics();
    });
  }

  async report(): Promise<RunReport> {
    const seen = this.#seen;
    this.#seen = {};
    const history = await this.trainer.takeHistory();
    return { ...seen, step: this.trainer.steps, seconds: this.#seconds, history, error: this.#error };
  }

  #train(work: () => Promise<void>): Promise<void> {
    return this.#attempt(async () => {
      const started = performance.now();
      await work();
      this.#seconds += (performance.now() - started) / 1000;
    });
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    if (this.failed) return;
    try {
      await work();
    } catch (error) {
      this.failure = error;
      this.#error = messageOf(error);
    }
  }
}

function sampleCount(shape: number[]): number {
  if (shape.length > 1) return IMAGES;
  // A density needs more samples than a scatter does.
  return shape[0] === 1 ? 3 * POINTS : POINTS;
}
