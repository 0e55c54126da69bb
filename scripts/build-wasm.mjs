// Builds the crate into pkg/ twice: saddle.js, which trains, and extras.js, which is loaded on demand.
// With --quick the build is incremental, the module is larger and slower, and an extras.js that exists is kept unless
// --extras is given too.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from "./install/rust.mjs";
import { outputOf, root, run } from "./shell.mjs";

const { quick, extras } = parseArgs({ options: { quick: { type: "boolean" }, extras: { type: "boolean" } } }).values;
const profile = quick ? "release" : "web";

/** A hash of all that the modules are made from. Cargo remembers only the one that it built last. */
function fingerprint() {
  const within = (/** @type {string} */ folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  const paths = ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.mjs", ...[".cargo", "src", "shaders"].flatMap(within)];
  const hash = createHash("sha256").update(`${profile} ${outputOf("rustc", ["-V"])} ${process.env.RUSTFLAGS}`);
  for (const path of paths.sort().filter((path) => statSync(join(root, path)).isFile())) {
    hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

/**
 * Puts like functions together, which gzip rewards. Binaryen's optimising passes gain less, and change the hot loops.
 * @param {string} module
 */
function shrink(module) {
  const wasmOpt = fileURLToPath(import.meta.resolve("binaryen/bin/wasm-opt"));
  const passes = ["--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
  run(process.execPath, [wasmOpt, module, ...passes, "--output", module]);
}

/**
 * @param {"saddle" | "extras"} name
 * @param {string} sources
 */
function build(name, sources) {
  const stamp = join(root, "pkg", `${name}.stamp`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === sources) return;
  rmSync(stamp, { force: true });

  // Cargo skips link-time optimisation of a library that is also an rlib, so ask for the cdylib alone.
  const library = ["--lib", "--crate-type", "cdylib", ...(name === "extras" ? ["--features", "extras"] : [])];
  run("cargo", ["rustc", ...library, "--target", WASM_TARGET, "--profile", profile]);
  const module = join(process.env.CARGO_TARGET_DIR || "target", WASM_TARGET, profile, "saddle_gan.wasm");
  run("wasm-bindgen", [module, "--target", "web", "--out-dir", "pkg", "--out-name", name]);
  if (!quick) shrink(`pkg/${name}_bg.wasm`);
  writeFileSync(stamp, sources);
}

ensureRust();
ensureWasmBindgen();

const sources = fingerprint();
if (!quick || extras || !existsSync(join(root, "pkg/extras.js"))) build("extras", sources);
build("saddle", sources);
