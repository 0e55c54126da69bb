// Runs npm scripts side by side. Optimising the wasm and compiling shaders each keep only one core busy.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { fail, root } from "./shell.mjs";

const scripts = process.argv.slice(2);
const start = (/** @type {string} */ script) =>
  spawn(`npm run ${script}`, { cwd: root, stdio: "inherit", shell: true });
const exits = await Promise.all(scripts.map((script) => once(start(script), "exit")));
const failed = scripts.filter((_, number) => exits[number][0] !== 0);
if (failed.length > 0) fail(`Failed: ${failed.join(", ")}`);
