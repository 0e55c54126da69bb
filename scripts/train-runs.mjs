// Trains the runs that ship in public/runs. On one CPU core it takes about half an hour.
// The argument, if any, is a `saddle` that is already built.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.mjs";

const STEPS = { digits: 10_000, fashion: 2000, mnist: 2000, emoji: 4000, words: 6000 };
const [program, ...before] = process.argv[2]
  ? [process.argv[2]]
  : ["node", "scripts/cargo.mjs", "run", "--release", "--"];

mkdirSync(join(root, "public/runs"), { recursive: true });
for (const [set, steps] of Object.entries(STEPS)) {
  const out = `public/runs/${set}-fogan.safetensors`;
  run(program, [...before, "train", `${set}-fogan`, `--steps=${steps}`, `--every=${steps / 10}`, "--force", "-o", out]);
}
