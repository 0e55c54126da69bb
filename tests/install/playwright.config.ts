// Installs what is committed, as a user would, outside the checkout. It compiles the crate several times.

import { defineConfig } from "@playwright/test";
import { baseFlags, chromiumPath } from "../../scripts/browser.mjs";

export default defineConfig({
  outputDir: "../../test-results/install",
  workers: 1,
  timeout: 45 * 60_000,
  expect: { timeout: 120_000 },
  reporter: "list",
  use: { launchOptions: { executablePath: chromiumPath(), args: baseFlags } },
});
