import { messageOf } from "../lib/errors.ts";
import type { Trainer } from "../lib/trainer.ts";
import { fieldPoints, fitAxes, meshLatents, pathLatents } from "./probes.ts";
import {
  type Frame,
  hasExactCritic,
  isPlotted,
  type Move,
  type Neighbours,
  type RunInfo,
  type RunReport,
  SHEET_SIZE,
  type Space,
  sheetColumns,
  sizeOf,
  type Wanted,
} from "./protocol.ts";
import { Scorer } from "./scorer.ts";

const POINTS = 1500;
/** The most numbers in a frame of points in many dimensions. */
const POINT_VALUES = 1 << 16;
const ARROWS = 160;
/** Half a sheet, since each is shown with its neighbour. */
const MATCHED = SHEET_SIZE / 2;

/** A trainer, and what has been seen of it since the last report. A failure stops this run alone. */
export class WatchedRun {
  readonly trainer: Trainer;
  readonly info: RunInfo;
  /** What was thrown, if the run has failed. */
  failure: unknown;
  /** Spent on its steps alone. */
  seconds = 0;
  readonly #field: Float32Array | undefined;
  readonly #scorer: Scorer;
  #spacing: Float32Array | undefined;
  #seen: Pick<RunReport, "frame" | "scores" | "diagnostics"> = {};
  #error: string | undefined;

  private constructor(trainer: Trainer, info: RunInfo, scorer: Scorer) {
    this.trainer = trainer;
    this.#scorer = scorer;
    this.info = info;
    this.#field = isPlotted(info) ? fieldPoints(info.shape[0], info.axes) : undefined;
  }

  static async watch(trainer: Trainer): Promise<WatchedRun> {
    const { backend, adapter, fallback, kind, shape, alphabet, rows, series, experiment } = trainer;
    const real = await trainer.real(sampleCount(trainer));
    const hasAxes = kind === "points" && (shape[0] > 2 || Object.hasOwn(Object(experiment.data), "own"));
    const space = { kind, shape, alphabet, axes: hasAxes ? fitAxes(real, shape[0], trainer.columns) : undefined };
    const latents = await trainer.latents(400);
    const mesh = meshLatents(experiment.latent, latents);
    const info = { ...space, backend, adapter, fallback, rows, series, experiment, real, latents, meshLatents: mesh };
    return new WatchedRun(trainer, info, new Scorer(trainer, await trainer.history()));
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
      const frame: Frame = { step: trainer.steps, samples: await trainer.sample(sampleCount(info)) };
      if (this.#field && wanted.critic) frame.critic = await trainer.critic(this.#field);
      if (this.#field && wanted.exact && hasExactCritic(info.experiment)) {
        frame.exact = await trainer.exactCritic(this.#field);
      }
      if (this.#field && info.shape[0] === 2) {
        if (wanted.arrows) frame.arrows = await trainer.criticGradient(frame.samples.subarray(0, 2 * ARROWS));
        if (wanted.mesh) frame.mesh = await trainer.generate(info.meshLatents);
      }
      if (info.kind !== "points") {
        if (wanted.interpolation) {
          const path = pathLatents(info.experiment.latent, info.latents, sheetColumns(info.shape));
          frame.interpolation = await trainer.generate(path);
        }
        if (wanted.nearest) frame.nearest = await this.#neighbours(frame.samples);
      }
      this.#seen.frame = frame;
    });
  }

  score(): Promise<void> {
    return this.#attempt(async () => {
      this.#seen.scores = await this.#scorer.score();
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
    return { ...seen, step: this.trainer.steps, seconds: this.seconds, history, error: this.#error };
  }

  async #neighbours(generated: Float32Array): Promise<Neighbours> {
    const { trainer, info } = this;
    this.#spacing ??= await trainer.spacing(MATCHED);
    const { samples, distances } = await trainer.nearest(generated.subarray(0, MATCHED * sizeOf(info.shape)));
    return { samples, distances, spacing: this.#spacing };
  }

  #train(work: () => Promise<void>): Promise<void> {
    return this.#attempt(async () => {
      const started = performance.now();
      await work();
      this.seconds += (performance.now() - started) / 1000;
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

function sampleCount({ kind, shape }: Space): number {
  if (kind !== "points") return SHEET_SIZE;
  // A density needs more samples than a scatter does.
  return shape[0] === 1 ? 3 * POINTS : Math.max(SHEET_SIZE, Math.min(POINTS, Math.floor(POINT_VALUES / shape[0])));
}
