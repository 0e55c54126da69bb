// What the main page needs at once comes as its own code and what it shares with the other page. By default each lazy
// part would split off whatever it uses, which makes some thirty small files that compress worse.

import type { Rolldown } from "vite";

export const firstFiles: Rolldown.CodeSplittingGroup = {
  debugName: "first files",
  includeDependenciesRecursively: false,
  name(id, context) {
    // The entry stays a file of its own, by which a tab names its release.
    if (/(\.html|main\.tsx)$/.test(id)) return null;
    const importers = new Set([id]);
    for (const module of importers) {
      for (const importer of context.getModuleInfo(module)?.importers ?? []) importers.add(importer);
    }
    const pages = [...importers].filter((module) => module.endsWith(".html"));
    if (!pages.some((page) => page.endsWith("index.html"))) return null;
    return pages.length === 1 ? "page" : "shared";
  },
};
