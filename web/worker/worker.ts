// The worker's entry. It has no top-level await, during which messages would be lost.

import { expose, proxy, transfer } from "comlink";
import init, { type Experiment } from "../../pkg/saddle.js";
import { hold } from "../common/locks.ts";
import { reportRejections } from "../common/rejections.ts";
import { loadLater, takeLaterFrom } from "../lib/later.ts";
import { estimate, type OwnData, readRunData, readRunFile, Trainer } from "../lib/trainer.ts";
import type { News } from "./messages.ts";
import { Session } from "./session.ts";

const api = {
  /** Loads the wasm. The session's runs play by themselves, and tell the listener what they look like. */
  async start(module: WebAssembly.Module, later: () => Promise<WebAssembly.Module>, listener: (news: News) => void) {
    takeLaterFrom(later);
    await init({ module_or_path: module });
    return proxy(new Session(listener));
  },

  /** Holds a lock until this worker dies. Says whether it could. */
  holdForLife: async (name: string) => (await hold(name)) !== undefined,

  ping(): void {},

  estimate: (experiments: Experiment[]) => experiments.map((experiment) => estimate(experiment)),

  async readRunFile(from: Blob) {
    const file = new Uint8Array(await from.arrayBuffer());
    await loadLater();
    const { experiment, steps } = readRunFile(file);
    const data = readRunData(file);
    return transfer({ file, experiment, steps, data }, data ? [file.buffer, data.values.buffer] : [file.buffer]);
  },

  /** A snapshot's file with the user's data put back in. A GPU can hold larger runs than the wasm's memory can. */
  async withData(file: Uint8Array, data: OwnData): Promise<Blob> {
    const trainer = await Trainer.load(file, { data });
    try {
      return new Blob([(await trainer.save()) as BlobPart]);
    } finally {
      trainer.destroy();
    }
  },
};

export type WorkerApi = typeof api;

reportRejections();
expose(api);
