// Long jobs that drive the built page, and are not part of the tests. BACKEND=webgpu runs them on this machine's GPU.

import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config.ts";
import { chromiumPath, hardwareFlags } from "../../scripts/browser.mjs";
import type { Options } from "../../tests/page/fixtures.ts";

const backend = process.env.BACKEND === "webgpu" ? "webgpu" : "cpu";
const HALF_AN_HOUR = 30 * 60_000;

export default defineConfig<Options>({
  ...tests,
  testDir: ".",
  testMatch: /\.(check|make)\.ts$/,
  outputDir: "../../test-results/tools",
  workers: 1,
  timeout: 2 * HALF_AN_HOUR,
  expect: { timeout: HALF_AN_HOUR },
  projects: [{ use: { backend, launchOptions: { executablePath: chromiumPath(), args: hardwareFlags } } }],
});
