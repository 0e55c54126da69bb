// The page's reader of links, with its wasm loaded, for Node. Import it through Vite, which provides its virtual module.

import { readFileSync } from "node:fs";
import { initSync } from "../../pkg/saddle.js";

initSync({ module: readFileSync(new URL("../../pkg/saddle_bg.wasm", import.meta.url)) });

export { resolve } from "../../pkg/saddle.js";
export { readFragment } from "../../web/state/link.ts";
