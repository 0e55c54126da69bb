// Builds the site, and the library and element within it, from pkg/. The argument is the folder: dist by default.

import { join } from "node:path";
import { build } from "vite";
import { root } from "./shell.mjs";

const [outDir = "dist"] = process.argv.slice(2);
const logLevel = "warn";

await build({ root, logLevel, build: { outDir } });
for (const mode of ["lib", "element"]) await build({ root, logLevel, mode, build: { outDir: join(outDir, "lib") } });
