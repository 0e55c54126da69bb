import type { Plugin, Rolldown } from "vite";

/** KaTeX offers each font in three formats. Every browser that runs Saddle reads the smallest. */
export function onlyWoff2(): Plugin {
  return {
    name: "saddle:only-woff2",
    enforce: "pre",
    transform: {
      filter: { id: /katex.*\.css$/ },
      handler: (css) => css.replaceAll(/,url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ""),
    },
  };
}

/** Puts a build's one style sheet in its code, in place of STYLE_SHEET, for a shadow root to adopt. */
export function inlineStyleSheet(): Plugin {
  return {
    name: "saddle:inline-style-sheet",
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        const files = Object.values(bundle);
        const sheet = files.find(({ fileName }) => fileName.endsWith(".css")) as Rolldown.OutputAsset;
        delete bundle[sheet.fileName];
        for (const file of files) {
          if (file.type === "chunk") file.code = file.code.replace("STYLE_SHEET", () => JSON.stringify(sheet.source));
        }
      },
    },
  };
}
