import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { expect, type Outside, REPOSITORY, TARGET, test } from "./fixtures.ts";

const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const REGISTRY_LIMIT = 10e6;

const SOURCES: Record<string, (outside: Outside) => string[]> = {
  "cargo package's output": (outside) => {
    // Installing it is the verification.
    outside.run(["cargo", "package", "--no-verify", "--allow-dirty"], root);
    const crate = join(TARGET, `package/saddle-gan-${version}.crate`);
    expect(statSync(crate).size).toBeLessThan(REGISTRY_LIMIT);
    outside.run(["tar", "-xzf", crate]);
    return ["--path", `saddle-gan-${version}`];
  },
  "a git URL": () => ["--git", REPOSITORY],
};

for (const [source, obtain] of Object.entries(SOURCES)) {
  test(`cargo installs a saddle that trains, from ${source}`, ({ outside }) => {
    outside.run(["cargo", "install", "--locked", "--root", outside.folder, ...obtain(outside)]);
    const saddle = join(outside.folder, "bin/saddle");
    for (const [preset, steps] of Object.entries({ "ring-fogan": 300, "fashion-fogan": 3 })) {
      const [file, metrics] = [`${preset}.safetensors`, `${preset}.jsonl`];
      outside.run([saddle, "train", preset, "--steps", String(steps), "--out", file, "--metrics", metrics]);
      const rows = readFileSync(join(outside.folder, metrics), "utf8").trim().split("\n");
      expect(JSON.parse(rows.at(-1) ?? "")).toMatchObject({ step: steps, critic_loss: expect.any(Number) });
      expect(statSync(join(outside.folder, file)).size).toBeGreaterThan(1000);
    }
  });
}
