// Runs tests/browser.rs in headless Chromium, with WebGPU on SwiftShader. Arguments go on to `cargo test`.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumPath, findChromedriver, softwareFlags } from "./browser.mjs";
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from "./install/rust.mjs";
import { ensureSystem } from "./install/system.mjs";
import { fail, root, run } from "./shell.mjs";

ensureSystem(["browser", "driver"]);
ensureRust();
ensureWasmBindgen();

// The committed webdriver.json cannot say where this machine keeps its browser.
const capabilities = join(root, "target/webdriver.json");
mkdirSync(join(root, "target"), { recursive: true });
writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: chromiumPath(), args: softwareFlags } }));

const driver = findChromedriver() ?? fail("ChromeDriver was not found. Set CHROMEDRIVER to its path.");
// The page's own profile: its libraries are already built, and it is the code that users get.
const build = ["--profile", "web", "--target", WASM_TARGET];
run("cargo", ["test", ...build, "--test", "browser", ...process.argv.slice(2)], {
  env: {
    WASM_BINDGEN_TEST_TIMEOUT: "600",
    WASM_BINDGEN_TEST_DRIVER_TIMEOUT: "60",
    ...process.env,
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
    CHROMEDRIVER: driver,
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
  },
});
