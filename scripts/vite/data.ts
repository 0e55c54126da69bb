// The bundled data sets are published once, in lib/data/, so that lib/ works alone and the site shares them.

import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const SOURCE = join(import.meta.dirname, "../../public/data");
const MODULE = "virtual:data-urls";

const dataFiles = (): string[] => readdirSync(SOURCE).filter((name) => name.endsWith(".bin"));

/** Provides each set's URL in the one form that a user's bundler follows. `folder` is relative to the built module. */
export function dataUrls(folder: string): Plugin {
  return {
    name: "saddle:data-urls",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return;
      // The brackets keep this build from resolving the URL. The minifier drops them.
      const entries = dataFiles().map((name) => `"${name}": new URL(("${folder}${name}"), import.meta.url).href`);
      return `export const dataUrls = { ${entries.join(", ")} };`;
    },
  };
}

/** Moves the sets from where Vite copies them. Their credits stay there too. */
export function publishData(): Plugin {
  return {
    name: "saddle:publish-data",
    writeBundle({ dir = "" }) {
      cpSync(SOURCE, join(dir, "lib/data"), { recursive: true });
      for (const name of dataFiles()) rmSync(join(dir, "data", name));
    },
  };
}
