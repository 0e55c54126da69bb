import { once } from "./once.ts";

/** The second wasm module, with what training does not need. */
export const loadExtras = once(async () => {
  const extras = await import("../../pkg/extras.js");
  await extras.default();
  return extras;
});
