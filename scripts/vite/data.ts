// The bundled data sets are published once, in lib/data/, so that lib/ works alone and the site shares them.

import { cpSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Plugin } from "vite";

const PUBLIC = join(import.meta.dirname, "../../public");
const MODULE = "virtual:data-urls";

const namesOf = (extension: string): string[] =>
  readdirSync(PUBLIC, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(extension))
    .map((path) => basename(path))
    .sort();

/** The brackets keep this build from resolving the URL. The minifier drops them. */
const entry = (key: string, path: string): string =>
  `"${key}": /* @__PURE__ */ String(/* @__PURE__ */ new URL(("${path}"), import.meta.url))`;

/** Provides URLs in the one form that a user's bundler follows. The folders are relative to the built module. */
export function dataUrls(dataFolder: string, runsFolder: string): Plugin {
  return {
    name: "saddle:data-urls",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return;
      const sets = namesOf(".bin").map((name) => entry(name, dataFolder + name));
      const runs = namesOf(".safetensors").map((name) => entry(basename(name, ".safetensors"), runsFolder + name));
      return `export const dataUrls = { ${sets} }; export const trainedUrls = { ${runs} };`;
    },
  };
}

/** Moves the sets from where Vite copies them. Their credits stay there too. */
export function publishData(): Plugin {
  return {
    name: "saddle:publish-data",
    writeBundle({ dir = "" }) {
      cpSync(join(PUBLIC, "data"), join(dir, "lib/data"), { recursive: true });
      for (const name of namesOf(".bin")) rmSync(join(dir, "data", name));
    },
  };
}
