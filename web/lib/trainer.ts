import {
  type Backend,
  bundledFile,
  decode,
  type Experiment,
  type Request,
  Run,
  type RunInfo,
  resolve,
} from "../../pkg/saddle.js";
import { fetchBundled } from "./bundled.ts";
import { Queue } from "./queue.ts";

export type { Backend, Request };

/** Points of shape [n, d], images of shape [n, h, w, c] or lines of text of shape [n, length], row-major. */
export interface OwnData {
  shape: readonly number[];
  /** Pixels are numbers in [-1, 1], or bytes. Text is positions in `alphabet`. */
  values: Float32Array | Uint8Array;
  /** The characters of a text. The first pads short lines. */
  alphabet?: string;
  /** The name of the file or folder that it came from, which a link to the run gives in its place. */
  source?: string;
}

export interface TrainerOptions {
  backend?: Backend;
  /** Which class of adapter the WebGPU kernels are tuned for. By default, the one in use. */
  tuning?: "hardware" | "software";
  data?: OwnData;
}

/** One training run. Calls may overlap: they take effect in the order made. */
export class Trainer {
  readonly #run: Run;
  readonly #queue = new Queue();
  #info: RunInfo;
  #steps = 0;
  #destroyed = false;

  private constructor(run: Run) {
    this.#run = run;
    this.#info = run.info();
  }

  static async create(request: Request, { data, ...device }: TrainerOptions = {}): Promise<Trainer> {
    if (data !== undefined) {
      checkData(data);
      const { shape, values, alphabet, source } = data;
      const numbers = values instanceof Float32Array && alphabet === undefined ? values : undefined;
      const bytes = numbers ? undefined : new Uint8Array(values);
      const named = { ...request, source };
      return new Trainer(await Run.create(named, device, undefined, Uint32Array.from(shape), numbers, bytes, alphabet));
    }
    const file = bundledFile(resolve(request));
    return new Trainer(await Run.create(request, device, file ? await fetchBundled(file) : undefined));
  }

  /** Steps finished so far. */
  get steps(): number {
    return this.#steps;
  }

  get backend(): RunInfo["backend"] {
    return this.#info.backend;
  }

  get adapter(): string {
    return this.#info.adapter;
  }

  /** Why `auto` did not take WebGPU, if it did not. */
  get fallback(): string | undefined {
    return this.#info.fallback;
  }

  get kind(): RunInfo["kind"] {
    return this.#info.kind;
  }

  /** The lines of text that the token ids from `sample`, `real` or `generate` spell. */
  decode(tokens: Float32Array): string[] {
    if (this.#info.alphabet === undefined) throw new Error("decode: this run is not on text");
    return decode(tokens, this.shape[0], this.#info.alphabet);
  }

  /** For text, the character of each token id. */
  get alphabet(): string | undefined {
    return this.#info.alphabet;
  }

  /** The shape of one sample, such as [2], [28, 28, 1], or [length] for text. */
  get shape(): number[] {
    return this.#info.shape;
  }

  /** The names of the columns of `takeHistory`. */
  get series(): string[] {
    return this.#info.series;
  }

  /** The resolved experiment, with the edits made so far. */
  get experiment(): Experiment {
    return this.#info.experiment;
  }

  /** Dispatches, floating-point operations and device memory of a step. */
  get cost(): RunInfo["cost"] {
    return this.#info.cost;
  }

  /** Resolves when the device has finished. Rejects if the run goes non-finite, and the run then stays stopped. */
  step(n = 1): Promise<void> {
    return this.#call((run) => run.step(n));
  }

  /** One update of the critic alone. */
  stepCritic(): Promise<void> {
    return this.#change((run) => run.stepCritic());
  }

  /** One update of the generator alone, which ends a step. */
  stepGenerator(): Promise<void> {
    return this.#change((run) => run.stepGenerator());
  }

  /** Changes a live setting, such as "critic_optimizer.rate", from the next step on. */
  edit(setting: string, value: number): Promise<void> {
    return this.#change((run) => run.edit(setting, value));
  }

  /** One row of `series` for each step since the last call, at most the latest 65,536. */
  takeHistory(): Promise<Float32Array> {
    return this.#call((run) => run.takeHistory());
  }

  /** The averaged generator on the first n latents of a stream fixed by the seed. */
  sample(n: number): Promise<Float32Array> {
    return this.#call((run) => run.sample(n));
  }

  real(n: number): Promise<Float32Array> {
    return this.#call((run) => run.real(n));
  }

  /** The latents behind `sample(n)`. */
  latents(n: number): Promise<Float32Array> {
    return this.#call((run) => run.latents(n));
  }

  generate(latents: Float32Array): Promise<Float32Array> {
    return this.#call((run) => run.generate(latents));
  }

  /** One value a point, high where it looks real. */
  critic(points: Float32Array): Promise<Float32Array> {
    return this.#call((run) => run.critic(points));
  }

  /** The way the critic pushes a sample at each point. */
  criticGradient(points: Float32Array): Promise<Float32Array> {
    return this.#call((run) => run.criticGradient(points));
  }

  /** The optimal critic of the current samples, for `fogan` and `penalized_wgan` on points. */
  exactCritic(points: Float32Array): Promise<Float32Array> {
    return this.#call((run) => run.exactCritic(points));
  }

  /** The latest losses and, on 1-D and 2-D points, scores of the fit with their floors. */
  metrics(samples?: number): Promise<Record<string, number>> {
    return this.#call((run) => run.metrics(samples));
  }

  /** The quantities that the objective's theory speaks of. Slower than `metrics`. */
  diagnostics(): Promise<Record<string, number>> {
    return this.#call((run) => run.diagnostics());
  }

  /** Time and work of each kernel of a step. */
  profile(): ReturnType<Run["profile"]> {
    return this.#call((run) => run.profile());
  }

  /** Frees the run once the call in progress ends. Calls that have not begun reject. */
  destroy(): void {
    if (this.#destroyed) return;
    this.#destroyed = true;
    void this.#queue.run(() => {
      this.#run.destroy();
      this.#run.free();
    });
  }

  #call<T>(job: (run: Run) => T | Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      if (this.#destroyed) throw new Error("trainer: it has been destroyed");
      try {
        return await job(this.#run);
      } finally {
        this.#steps = this.#run.steps();
      }
    });
  }

  /** A call that may add to the experiment's edits. */
  #change(job: (run: Run) => void | Promise<void>): Promise<void> {
    return this.#call(async (run) => {
      await job(run);
      this.#info = run.info();
    });
  }
}

/** What the conversion to typed arrays would hide from the engine's own checks. */
function checkData(data: OwnData): void {
  if (!Array.isArray(data?.shape) || !data.shape.every(Number.isInteger)) {
    throw new Error("data.shape: must be [n, d] or [n, h, w, c], in whole numbers");
  }
  if (!(data.values instanceof Float32Array || data.values instanceof Uint8Array)) {
    throw new Error("data.values: must be a Float32Array, or a Uint8Array of pixels or token ids");
  }
  if (data.alphabet !== undefined && !data.values.every((id) => id === (id & 255))) {
    throw new Error("data.values: token ids must be whole numbers from 0 to 255");
  }
}
