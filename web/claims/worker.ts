// The worker's entry. It has no top-level await, during which messages would be lost.

import { expose } from "comlink";
import init, { type Backend, bundledFile, type Experiment, trainToOutcome } from "../../pkg/saddle.js";
import { reportRejections } from "../common/rejections.ts";
import { fetchBundled } from "../lib/bundled.ts";
import { loadExtras } from "../lib/extras.ts";
import { loadLater } from "../lib/later.ts";
import { type Progress, watch } from "./watch.ts";

/** The engine would call Comlink's proxy through `.call`, which the proxy would send on as a method's name. */
function plain(progress: Progress): Progress {
  return (share) => progress(share);
}

const api = {
  async load(module: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: module });
  },

  async measure(claim: string, progress: Progress) {
    return (await loadExtras()).measureClaim(claim, plain(progress));
  },

  async train(experiment: Experiment, backend: Backend, progress: Progress) {
    await loadLater();
    const file = bundledFile(experiment);
    return trainToOutcome(experiment, backend, plain(progress), file ? await fetchBundled(file) : undefined);
  },

  watch,
};

export type WorkerApi = typeof api;

reportRejections();
expose(api);
