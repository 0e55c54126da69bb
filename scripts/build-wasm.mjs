// Builds the crate into pkg/ twice: saddle.js, which trains, and extras.js, which is loaded on demand.
// With --quick the build is incremental, the module is larger and slower, and an extras.js that exists is kept unless
// --extras is given too.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from "./install/rust.mjs";
import { root, run } from "./shell.mjs";

const { quick, extras } = parseArgs({ options: { quick: { type: "boolean" }, extras: { type: "boolean" } } }).values;
const profile = quick ? "release" : "web";

/**
 * @param {string} name
 * @param {string[]} features
 */
function build(name, features) {
  // Cargo skips link-time optimisation of a library that is also an rlib, so ask for the cdylib alone.
  run("cargo", [
    "rustc",
    "--lib",
    "--crate-type",
    "cdylib",
    "--target",
    WASM_TARGET,
    "--profile",
    profile,
    ...features,
  ]);
  const module = join(process.env.CARGO_TARGET_DIR || "target", WASM_TARGET, profile, "saddle_gan.wasm");
  const strip = quick ? [] : ["--remove-name-section", "--remove-producers-section"];
  run("wasm-bindgen", [module, "--target", "web", "--out-dir", "pkg", "--out-name", name, ...strip]);
}

ensureRust();
ensureWasmBindgen();

if (!quick || extras || !existsSync(join(root, "pkg/extras.js"))) build("extras", ["--features", "extras"]);
build("saddle", []);
