import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "@playwright/test";

/** A folder of web/ imports only from those before it. */
const ORDER = ["lib", "common", "worker", "state", "ui", "plot", "export", "offline", "page", "element", "claims"];

const rank = (file: string): number => ORDER.indexOf(file.split("/")[0]);

test("the page's imports run one way", () => {
  const files = readdirSync("web", { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\/.*\.tsx?$/.test(path) && !path.startsWith("tools/"));
  const importsOf = (file: string): string[] =>
    Array.from(readFileSync(`web/${file}`, "utf8").matchAll(/(?:from |import\(?\s?)"(\.[^"]+\.tsx?)"/g), ([, path]) =>
      posix.join(posix.dirname(file), path),
    );
  const left = new Map(files.map((file) => [file, importsOf(file)]));
  const backward = [...left].filter(([file, all]) => rank(file) < 0 || all.some((other) => rank(other) > rank(file)));
  expect(backward).toEqual([]);

  // Taking away files that import none of the rest leaves only cycles.
  for (let before = 0; before !== left.size; ) {
    before = left.size;
    for (const [file, all] of left) if (!all.some((other) => left.has(other))) left.delete(file);
  }
  expect([...left.keys()]).toEqual([]);
});
