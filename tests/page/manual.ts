// The examples in README.md and docs/, and the files that they may assume. docs/architecture.md has the convention.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { marked, type Tokens } from "marked";
import { PNG } from "pngjs";
import { root } from "../../scripts/shell.mjs";

export interface Example {
  language: string;
  code: string;
}

function readPage(path: string) {
  const text = readFileSync(join(root, path), "utf8");
  const examples: Example[] = [];
  const targets: string[] = [];
  marked.walkTokens(marked.lexer(text), (token) => {
    if (token.type === "link" || token.type === "image") targets.push(token.href);
    if (token.type !== "code") return;
    const [language, ...marks] = ((token as Tokens.Code).lang ?? "").split(/\s+/);
    if (!["", "text"].includes(language) && !marks.includes("no-run")) examples.push({ language, code: token.text });
  });
  // An ellipsis marks a link that is only sketched.
  const links = [...text.matchAll(/(claims\.html)?#((?:preset|lesson|trained|v)=[^\s`"')]+)/g)]
    .filter(([whole]) => !whole.includes("…"))
    .map(([, claims, fragment]) => ({ isSweep: Boolean(claims), fragment: fragment.replaceAll("&amp;", "&") }));
  return { path, examples, links, targets };
}

const docs = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", ...docs.map((name) => `docs/${name}`)].map(readPage);

/** Writes every input but run.safetensors. */
export function writeInputs(folder: string): void {
  const rows = Array.from({ length: 200 }, (_, i) => [Math.cos(i), Math.sin(i), i / 100].join());
  const names = Array.from({ length: 200 }, (_, i) => ["ada", "grace", "emmy", "sofia"][i % 4] + "nela".slice(i % 3));
  mkdirSync(join(folder, "photos"), { recursive: true });
  writeFileSync(join(folder, "points.csv"), ["x,y,z", ...rows].join("\n"));
  writeFileSync(join(folder, "names.txt"), names.join("\n"));
  writeFileSync(join(folder, "experiment.json"), JSON.stringify({ preset: "ring-fogan", seed: 3 }));
  for (let n = 0; n < 16; n++) {
    const photo = new PNG({ width: 16, height: 16 });
    photo.data.set(photo.data.map((_, i) => (i % 4 === 3 ? 255 : i * (n + 1))));
    writeFileSync(join(folder, `photos/${n}.png`), PNG.sync.write(photo));
  }
}
