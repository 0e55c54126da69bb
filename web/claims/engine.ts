import { type Remote, wrap } from "comlink";
import initExtras from "../../pkg/extras.js";
import init from "../../pkg/saddle.js";
import wasmUrl from "../../pkg/saddle_bg.wasm?url";
import type { WorkerApi } from "./worker.ts";

export type Engine = Remote<WorkerApi>;

let module: WebAssembly.Module;

/** Loads the wasm here, where it plans and summarises, and keeps it for the workers. */
export async function loadEngine(): Promise<void> {
  [module] = await Promise.all([WebAssembly.compileStreaming(fetch(wasmUrl)), initExtras()]);
  await init({ module_or_path: module });
}

/** Does some work in a worker of its own. Aborting ends the worker at once, even in the middle of a computation. */
export async function inWorker(signal: AbortSignal, work: (engine: Engine) => Promise<void>): Promise<void> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const interruption = new Promise<void>((resolve, reject) => {
    signal.addEventListener("abort", () => resolve());
    worker.onerror = (event) => reject(new Error(event.message ?? "the worker could not be loaded"));
  });
  const engine = wrap<WorkerApi>(worker);
  try {
    await Promise.race([engine.load(module).then(() => work(engine)), interruption]);
  } finally {
    worker.terminate();
  }
}
