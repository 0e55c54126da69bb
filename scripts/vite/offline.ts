// Builds sw.js: web/offline/service-worker.ts, after the list of this release's files.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { Plugin } from "vite";
import type { Release } from "../../web/offline/release.ts";

const WORKER = "sw.js";
const ON_USE = /^(lib\/data\/.*\.bin|runs\/.*\.safetensors)$/;
const NEVER = /^(sw\.js$|preview\.png$|lib\/|licenses\.md$)/;

const sha256 = (content: string | Buffer): string => createHash("sha256").update(content).digest("base64");

function describe(site: string): Release {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(site, path)).isFile())
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => ON_USE.test(path) || !NEVER.test(path))
    .sort();
  const hashes = Object.fromEntries(paths.map((path) => [path, sha256(readFileSync(join(site, path)))]));
  return { id: sha256(JSON.stringify(hashes)), hashes, onUse: paths.filter((path) => ON_USE.test(path)) };
}

/** Lists the files in a built site's service worker, in place of any earlier list. */
export function stampRelease(site: string): void {
  const code = readFileSync(join(site, WORKER), "utf8").replace(/^const RELEASE = .*\n/, "");
  writeFileSync(join(site, WORKER), `const RELEASE = ${JSON.stringify(describe(site))};\n${code}`);
}

export function serviceWorker(): Plugin {
  return {
    name: "saddle:service-worker",
    apply: "build",
    buildStart() {
      this.emitFile({ type: "chunk", id: "web/offline/service-worker.ts", fileName: WORKER });
    },
    writeBundle: { order: "post", sequential: true, handler: ({ dir = "" }) => stampRelease(dir) },
  };
}
