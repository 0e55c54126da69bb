type Extras = typeof import("../../pkg/extras.js");

let loading: Promise<Extras> | undefined;

async function load(): Promise<Extras> {
  const extras = await import("../../pkg/extras.js");
  await extras.default();
  return extras;
}

/** The second wasm module, with what training does not need. It is fetched on first use, and again if that fails. */
export function loadExtras(): Promise<Extras> {
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
