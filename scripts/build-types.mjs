// Writes the declarations of the library and the element to dist/types/, beside those made from the Rust types.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.mjs";

run(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "--project", "tsconfig.types.json"]);

// The element is built on the page's modules, but shows none of their types.
const web = join(root, "dist/types/web");
for (const name of readdirSync(web))
  if (!["lib", "element"].includes(name)) rmSync(join(web, name), { recursive: true });

// wasm-bindgen's classes have a Symbol.dispose, which a user's own `lib` setting may lack.
const PREAMBLE = '/// <reference lib="esnext.disposable" />\n';
const folder = join(root, "dist/types/pkg");
mkdirSync(folder, { recursive: true });
for (const name of readdirSync(join(root, "pkg")).filter((name) => /^\w+\.d\.ts$/.test(name))) {
  writeFileSync(join(folder, name), PREAMBLE + readFileSync(join(root, "pkg", name), "utf8"));
}
