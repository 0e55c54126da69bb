// Scoring, saving and loading are a file of their own, so that the page can train before it has them.

import init from "../../pkg/saddle.js";
import { once } from "./once.ts";

export const compileLater = once(async () => {
  const response = await fetch(new URL("../../pkg/later_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} could not be loaded (${response.status})`);
  return WebAssembly.compile(await response.arrayBuffer());
});

let source = compileLater;

/** For a worker, in which a user's bundler does not rewrite the file's URL. */
export function takeLaterFrom(compile: typeof compileLater): void {
  source = compile;
}

/** Loads the whole engine, or what is left of it. */
export const loadLater = once(async () => {
  const [module, first] = await Promise.all([source(), init()]);
  await WebAssembly.instantiate(module, { first: { ...first } });
});
