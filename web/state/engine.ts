import { proxy, type Remote, wrap } from "comlink";
import init from "../../pkg/saddle.js";
import wasmUrl from "../../pkg/saddle_bg.wasm?url";
import { whenFreed } from "../common/locks.ts";
import { randomId } from "../common/random-id.ts";
import { messageOf } from "../lib/errors.ts";
import { compileLater } from "../lib/later.ts";
import { isPanic, type News } from "../worker/messages.ts";
import type { Session } from "../worker/session.ts";
import type { WorkerApi } from "../worker/worker.ts";

/** A worker may be silent for this long, and for as long again as a slow CPU needs for a few steps. */
const PATIENCE_SECONDS = 20;
const SLOW_FLOPS_PER_SECOND = 1e9;
const PATIENT_STEPS = 20;
/** Building large nets or reading a large file takes longer than any step that is known of. */
const LONG_JOB_SECONDS = 120;

export class WorkerDied extends Error {}

export interface Remotes {
  api: Remote<WorkerApi>;
  session: Remote<Session>;
}

interface Life {
  remotes: Promise<Remotes>;
  /** Aborted with the reason for the worker's end. */
  end: AbortController;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** The worker, watched. When it panics, dies or hangs, the calls under way reject and the next call starts another. */
export class Engine {
  onNews: (news: News) => void = () => undefined;
  onDeath: (reason: string) => void = () => undefined;
  /** The arithmetic of one step of all the runs. */
  flops = 0;

  readonly #spawn: () => Worker;
  readonly #module: Promise<WebAssembly.Module>;
  #life: Life | undefined;
  #longJobs = 0;
  /** Doubles with each hang, in case the worker was only slow. */
  #leniency = 1;
  #destroyed = false;

  private constructor(spawn: () => Worker, module: Promise<WebAssembly.Module>) {
    this.#spawn = spawn;
    this.#module = module;
  }

  /** Loads the wasm both in a worker and here, from one download. */
  static async start(spawn: () => Worker): Promise<Engine> {
    compiled ??= WebAssembly.compileStreaming(fetch(wasmUrl)).then(async (module) => {
      await init({ module_or_path: module });
      return module;
    });
    const engine = new Engine(spawn, compiled);
    try {
      await engine.callLong(() => Promise.resolve());
    } catch (error) {
      engine.destroy();
      throw error;
    }
    return engine;
  }

  call<T>(work: (remotes: Remotes) => Promise<T>): Promise<T> {
    if (this.#destroyed) return Promise.reject(new WorkerDied("the worker was closed"));
    this.#life ??= this.#beginLife();
    const { remotes, end } = this.#life;
    return new Promise((resolve, reject) => {
      const interrupt = (): void => reject(new WorkerDied(end.signal.reason));
      end.signal.addEventListener("abort", interrupt);
      remotes
        .then(work)
        .then(resolve, (error) => (isPanic(error) ? this.#bury(end, crashed(messageOf(error))) : reject(error)))
        .finally(() => end.signal.removeEventListener("abort", interrupt));
    });
  }

  /** A call during which the worker may be silent for long. */
  async callLong<T>(work: (remotes: Remotes) => Promise<T>): Promise<T> {
    this.#longJobs++;
    try {
      return await this.call(work);
    } finally {
      this.#longJobs--;
    }
  }

  destroy(): void {
    this.#destroyed = true;
    this.#life?.end.abort("the worker was closed");
  }

  #beginLife(): Life {
    const worker = this.#spawn();
    const api = wrap<WorkerApi>(worker);
    const end = new AbortController();
    const { signal } = end;
    signal.addEventListener("abort", () => worker.terminate());
    worker.onerror = (event) => {
      event.preventDefault();
      this.#bury(end, event.message ? crashed(event.message) : "the worker could not be loaded");
    };

    const lock = `saddle-worker-${randomId()}`;
    void api
      .holdForLife(lock)
      .then((held) => held && whenFreed(lock, signal, () => this.#bury(end, "the worker died")));
    this.#watchForHang(api, end);

    const listener = proxy((news: News) => void (signal.aborted || this.onNews(news)));
    const later = proxy(() => compileLater());
    const remotes = this.#module.then(async (module) => ({ api, session: await api.start(module, later, listener) }));
    return { remotes, end };
  }

  /** Silence is counted in ticks, so that a sleeping laptop is not taken for a hung worker. */
  #watchForHang(api: Remote<WorkerApi>, end: AbortController): void {
    let silence = 0;
    const timer = setInterval(() => {
      if (silence++ === 0) {
        void api.ping().then(() => {
          silence = 0;
        });
      }
      const work = (PATIENT_STEPS * this.flops) / SLOW_FLOPS_PER_SECOND + (this.#longJobs > 0 ? LONG_JOB_SECONDS : 0);
      if (silence <= this.#leniency * (PATIENCE_SECONDS + work)) return;
      this.#leniency *= 2;
      this.#bury(end, "the worker stopped answering");
    }, 1000);
    end.signal.addEventListener("abort", () => clearInterval(timer));
  }

  #bury(end: AbortController, reason: string): void {
    if (end.signal.aborted) return;
    this.#life = undefined;
    end.abort(reason);
    this.onDeath(reason);
  }
}

const crashed = (message: string): string => `the worker crashed (${message.replace(/^Uncaught /, "")})`;
