// Finds Chromium, and gives its flags, for Playwright, the wasm tests and the benchmark alike.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, isRoot, root } from "./shell.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

const USUAL_PLACES = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ...[process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA].flatMap((folder) =>
    folder ? ["Chromium", "Google/Chrome"].map((name) => join(folder, name, "Application/chrome.exe")) : [],
  ),
];

// The list lives in webdriver.json, where a bare `wasm-pack test` finds it too.
const webdriver = JSON.parse(readFileSync(join(root, "webdriver.json"), "utf8"));

/**
 * WebGPU on SwiftShader, which ships with Chromium and needs no GPU. As root, Chromium starts only without its sandbox.
 * @type {string[]}
 */
export const softwareFlags = [...webdriver["goog:chromeOptions"].args, ...(isRoot ? ["--no-sandbox"] : [])];

/** Keeps the browser off the network, and leaves WebGPU as the platform has it. */
export const baseFlags = softwareFlags.filter((flag) => !/webgpu|swiftshader/.test(flag));

/** WebGPU on the machine's own GPU. */
export const hardwareFlags = [...baseFlags, "--enable-unsafe-webgpu", "--enable-gpu", "--ignore-gpu-blocklist"];

/** @returns {string | undefined} the CHROMIUM setting, or else an installed Chromium or Chrome */
export function findChromium() {
  return process.env.CHROMIUM || NAMES.map(findOnPath).find(Boolean) || USUAL_PLACES.find((path) => existsSync(path));
}

/** @returns {string} */
export function chromiumPath() {
  const path = findChromium();
  if (!path) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return path;
}

/** @returns {string | undefined} the CHROMEDRIVER setting, or else the driver on PATH */
export function findChromedriver() {
  return process.env.CHROMEDRIVER || findOnPath("chromedriver");
}

/** @returns {string | undefined} the FIREFOX setting, or else an installed Firefox */
export function findFirefox() {
  const places = [
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    join(process.env.PROGRAMFILES ?? "", "Mozilla Firefox/firefox.exe"),
  ];
  return process.env.FIREFOX || findOnPath("firefox-esr") || findOnPath("firefox") || places.find(existsSync);
}
