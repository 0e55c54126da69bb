import { defineConfig } from "@playwright/test";
import { baseFlags, chromiumPath, softwareFlags } from "./scripts/browser.mjs";
import type { Options } from "./tests/page/fixtures.ts";

const port = Number(process.env.PORT ?? 4317);
const base = "/course/saddle/";
export const site = `node_modules/.cache/site-${port}`;

const withWebGpu = { executablePath: chromiumPath(), args: softwareFlags };
const withoutWebGpu = {
  executablePath: chromiumPath(),
  args: [...baseFlags, "--disable-gpu", "--disable-features=WebGPUService"],
};

export default defineConfig<Options>({
  testDir: "tests/page",
  outputDir: `test-results/${port}`,
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    baseURL: `http://localhost:${port}${base}`,
    viewport: { width: 1440, height: 900 },
    // It would store the whole site for each test, and hide requests from `route`. offline.spec.ts allows it.
    serviceWorkers: "block",
  },
  webServer: {
    cwd: import.meta.dirname,
    command: [
      `node scripts/build-site.mjs ${site}`,
      // Its own port and folder, so it can run beside `npm start`.
      `npx vite preview --outDir ${site} --base ${base} --port ${port} --strictPort --bypass-lock`,
    ].join(" && "),
    port,
    timeout: 300_000,
  },
  // @core runs on each back end, forced. All the rest runs without WebGPU, and @gpu on WebGPU too.
  // @device runs only there.
  projects: [
    { name: "cpu", grep: /@core/, use: { backend: "cpu", launchOptions: withWebGpu } },
    { name: "webgpu", grep: /@core|@gpu|@device/, use: { backend: "webgpu", launchOptions: withWebGpu } },
    { name: "no-webgpu", grepInvert: /@core|@device|@smoke/, use: { backend: "auto", launchOptions: withoutWebGpu } },
    { name: "firefox", grep: /@smoke/ },
  ],
});
