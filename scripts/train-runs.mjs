// Trains the runs that ship in public/runs. It takes a minute on a large GPU, and hours on a CPU.
// The argument, if any, is a `saddle` that is already built.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.mjs";

const STEPS = { digits: 10_000, fashion: 20_000, mnist: 20_000, emoji: 20_000, words: 20_000 };
const [program, ...before] = process.argv[2]
  ? [process.argv[2]]
  : ["node", "scripts/cargo.mjs", "run", "--release", "--"];

mkdirSync(join(root, "public/runs"), { recursive: true });
for (const [set, steps] of Object.entries(STEPS)) {
  const out = `public/runs/${set}-fogan.safetensors`;
  run(program, [...before, "train", `${set}-fogan`, `--steps=${steps}`, `--every=${steps / 20}`, "--force", "-o", out]);
}
