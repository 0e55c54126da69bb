import {
  type Backend,
  bundledFile,
  decode,
  type Experiment,
  estimate,
  type Nearest,
  Own,
  type Request,
  Run,
  type RunInfo,
  readHeader,
  readSamples,
  resolve,
} from "../../pkg/saddle.js";
import { fetchBundled } from "./bundled.ts";
import { invalidInput } from "./errors.ts";
import { loadLater } from "./later.ts";
import { Queue } from "./queue.ts";

export type { Backend, Nearest, Request };
export { estimate };

/** Points of shape [n, d], images of shape [n, h, w, c] or lines of text of shape [n, length], row-major. */
export interface OwnData {
  shape: readonly number[];
  /** Pixels are numbers in [-1, 1], or bytes. Text is positions in `alphabet`. */
  values: Float32Array | Uint8Array;
  /** The characters of a text. The first pads short lines. */
  alphabet?: string;
  /** The name of the file or folder that it came from, which a link to the run gives in its place. */
  source?: string;
  /** A name for each column of points. */
  columns?: readonly string[];
}

export interface TrainerOptions {
  backend?: Backend;
  /** Which class of adapter the WebGPU kernels are tuned for. By default, the one in use. */
  tuning?: "hardware" | "software";
  data?: OwnData;
  /** Called while a bundled set is fetched. */
  onProgress?: (loadedBytes: number, totalBytes: number) => void;
}

/** A whole run, thinned to at most 2,048 rows of curves and 513 sets of scores. */
export interface RunHistory {
  steps: Uint32Array;
  /** A row of `series` for each of `steps`. */
  values: Float32Array;
  /** What `metrics` gave, and when. */
  scores: { step: number; values: Record<string, number> }[];
}

/** What a run file holds, from its header alone. With `needsData`, `Trainer.load` needs the user's data beside it. */
export function readRunFile(file: Uint8Array | ArrayBuffer): ReturnType<typeof readHeader> {
  return readHeader(bytesOf(file));
}

/** The user's own data in a run file, if it holds any. */
export function readRunData(file: Uint8Array | ArrayBuffer): OwnData | undefined {
  return readSamples(bytesOf(file)) as OwnData | undefined;
}

/** One training run. Calls may overlap: they take effect in the order made. */
export class Trainer {
  readonly #run: Run;
  readonly #queue = new Queue();
  #info: RunInfo;
  #steps: number;
  #destroyed = false;

  private constructor(run: Run) {
    this.#run = run;
    this.#info = run.info();
    this.#steps = run.steps();
  }

  static async create(request: Request, { data, onProgress, ...device }: TrainerOptions = {}): Promise<Trainer> {
    if (data === undefined) {
      return new Trainer(await Run.create(request, device, await bundledFor(resolve(request), onProgress)));
    }
    const own = checkedOwn(data);
    const options = { ...device, columns: data.columns?.slice() };
    return new Trainer(await Run.create({ ...request, source: data.source }, options, undefined, own));
  }

  /** Goes on from what `save` gave, on any back end. `data` is used only if the file was saved without it. */
  static async load(
    file: Uint8Array | ArrayBuffer | Blob,
    { data, onProgress, ...device }: TrainerOptions = {},
  ): Promise<Trainer> {
    const bytes = bytesOf(file instanceof Blob ? await file.arrayBuffer() : file);
    await loadLater();
    const { experiment, needsData } = readHeader(bytes);
    if (needsData && data) return new Trainer(await Run.load(bytes, device, undefined, checkedOwn(data)));
    return new Trainer(await Run.load(bytes, device, await bundledFor(experiment, onProgress)));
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
    if (this.#info.alphabet === undefined) throw invalidInput("decode: this run is not on text");
    return decode(tokens, this.shape[0], this.#info.alphabet);
  }

  /** For text, the character of each token id. */
  get alphabet(): string | undefined {
    return this.#info.alphabet;
  }

  /** The names of the columns of the user's points, if they came with any. */
  get columns(): string[] {
    return this.#info.columns;
  }

  /** The number of training samples. */
  get rows(): number {
    return this.#info.rows;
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

  /** The curves and scores of the whole run, also from before a load. */
  history(): Promise<RunHistory> {
    return this.#call((run) => ({ steps: run.curveSteps(), values: run.curveValues(), scores: run.scores() }));
  }

  /** A run file. `data: false` leaves the user's own data out. Rejects if the run is not finite. */
  save({ data = true }: { data?: boolean } = {}): Promise<Uint8Array> {
    return this.#callLater((run) => run.save(data));
  }

  /** The averaged generator on the first n latents of a stream fixed by the seed. */
  sample(n: number): Promise<Float32Array> {
    return this.#call((run) => run.sample(n));
  }

  /** `sample(first + n)` without its first samples, for more than fit in memory at once. */
  sampleFrom(first: number, n: number): Promise<Float32Array> {
    return this.#call((run) => run.sampleFrom(first, n));
  }

  real(n: number): Promise<Float32Array> {
    return this.#call((run) => run.real(n));
  }

  /** A part of the training set, in one fixed random order: fewer than n samples at its end. */
  trainingRows(first: number, n: number): Promise<Float32Array> {
    return this.#call((run) => run.trainingRows(first, n));
  }

  /** For each sample, the nearest one of the whole training set: its row, its values and its Euclidean distance. */
  nearest(samples: Float32Array): Promise<Nearest> {
    return this.#callLater((run) => run.nearest(samples));
  }

  /** To compare with those: for n training samples, the distance to the nearest other one. */
  spacing(n: number): Promise<Float32Array> {
    return this.#callLater((run) => run.spacing(n));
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
    return this.#callLater((run) => run.exactCritic(points));
  }

  /** The latest losses, and scores of the fit with their floors, from at most `samples` samples. */
  metrics(samples?: number): Promise<Record<string, number>> {
    return this.#callLater((run) => run.metrics(samples));
  }

  /** The quantities that the objective's theory speaks of. Slower than `metrics`. */
  diagnostics(): Promise<Record<string, number>> {
    return this.#callLater((run) => run.diagnostics());
  }

  /** Time and work of each kernel of a step. */
  profile(): ReturnType<Run["profile"]> {
    return this.#callLater((run) => run.profile());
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
      if (this.#destroyed) throw invalidInput("trainer: it has been destroyed");
      try {
        return await job(this.#run);
      } finally {
        this.#steps = this.#run.steps();
      }
    });
  }

  /** A call into the part of the wasm that comes after the first step. */
  #callLater<T>(job: (run: Run) => Promise<T>): Promise<T> {
    return this.#call((run) => loadLater().then(() => job(run)));
  }

  /** A call that may add to the experiment's edits. */
  #change(job: (run: Run) => void | Promise<void>): Promise<void> {
    return this.#call(async (run) => {
      await job(run);
      this.#info = run.info();
    });
  }
}

async function bundledFor(
  experiment: Experiment,
  onProgress: TrainerOptions["onProgress"],
): Promise<Uint8Array | undefined> {
  const file = bundledFile(experiment);
  return file ? fetchBundled(file, onProgress) : undefined;
}

function bytesOf(file: Uint8Array | ArrayBuffer): Uint8Array {
  if (file instanceof Uint8Array) return file;
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  throw invalidInput("run file: must be a Uint8Array or an ArrayBuffer");
}

/** Checks what the conversion to typed arrays would hide from the engine's own checks. */
function checkedOwn(data: OwnData): Own {
  if (!Array.isArray(data?.shape) || !data.shape.every((size) => size === size >>> 0)) {
    throw invalidInput("data.shape: must be [n, d] or [n, h, w, c], in whole numbers");
  }
  const [{ values, alphabet }, shape] = [data, Uint32Array.from(data.shape)];
  if (!(values instanceof Float32Array || values instanceof Uint8Array)) {
    throw invalidInput("data.values: must be a Float32Array, or a Uint8Array of pixels or token ids");
  }
  if (values instanceof Uint8Array) return new Own(shape, undefined, values, alphabet);
  if (alphabet === undefined) return new Own(shape, values);
  if (!values.every((id) => id === (id & 255))) {
    throw invalidInput("data.values: token ids must be whole numbers from 0 to 255");
  }
  return new Own(shape, undefined, new Uint8Array(values), alphabet);
}
