// Three builds, by mode: the site, the library (`lib`) and the custom element (`element`).

import { readdirSync } from "node:fs";
import { defineConfig, type UserConfig } from "vite";
import { firstFiles } from "./scripts/vite/chunks.ts";
import { dataUrls, publishData } from "./scripts/vite/data.ts";
import { linkPreview, securityPolicy } from "./scripts/vite/head.ts";
import { serviceWorker } from "./scripts/vite/offline.ts";
import { inlineStyleSheet, onlyWoff2 } from "./scripts/vite/styles.ts";

const site = (dataFolder: string, runsFolder: string): UserConfig => ({
  base: "./",
  appType: "mpa",
  plugins: [
    dataUrls(dataFolder, runsFolder),
    publishData(),
    onlyWoff2(),
    securityPolicy(),
    linkPreview(process.env.SADDLE_URL),
    serviceWorker(),
  ],
  worker: { format: "es", plugins: () => [dataUrls(dataFolder, runsFolder)] },
  build: {
    target: "es2022",
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: readdirSync(".").filter((name) => name.endsWith(".html")),
      output: { codeSplitting: { groups: [firstFiles] } },
    },
  },
});

const assetFileNames = "[name][extname]";

// Not `build.lib`, which would inline the wasm.
const module = (name: string, input: string): UserConfig => ({
  base: "./",
  publicDir: false,
  plugins: [dataUrls("./data/", "../runs/"), name === "element" && inlineStyleSheet()],
  // One file, because a user's bundler copies a worker without following its imports.
  worker: {
    format: "es",
    plugins: () => [dataUrls("./data/", "../runs/")],
    rolldownOptions: { output: { entryFileNames: `${name}-worker.js`, assetFileNames, codeSplitting: false } },
  },
  build: {
    target: "es2022",
    // Keeps light-dark(), by which a figure follows its host page's colour scheme.
    cssTarget: "esnext",
    cssCodeSplit: false,
    outDir: "dist/lib",
    emptyOutDir: false,
    assetsInlineLimit: 0,
    modulePreload: false,
    rolldownOptions: {
      input,
      preserveEntrySignatures: "strict",
      output: { entryFileNames: `${name}.js`, chunkFileNames: `${name}-[name].js`, assetFileNames },
    },
  },
});

export default defineConfig(({ command, mode }) => {
  if (mode === "lib") return module("saddle", "web/lib/index.ts");
  if (mode === "element") return module("element", "web/element/index.ts");
  return command === "serve" ? site("/data/", "/runs/") : site("../lib/data/", "../runs/");
});
