// Builds the crate into pkg/ twice: saddle.js, which trains, and extras.js, which is loaded on demand. What the first
// step does not need of saddle.js goes into later_bg.wasm.
// With --quick the build is incremental, the module is larger and slower, and an extras.js that exists is kept unless
// --extras is given too.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from "./install/rust.mjs";
import { outputOf, root, run } from "./shell.mjs";
import { splitWasm } from "./split-wasm.mjs";

const { quick, extras } = parseArgs({ options: { quick: { type: "boolean" }, extras: { type: "boolean" } } }).values;
const profile = quick ? "release" : "web";

// Even for size, LLVM inlines up to a cost of 325 what is marked #[inline], which is most of the standard library.
// Below about 40 it would leave the indexing of slices as calls in the CPU back end's loops.
const LESS_INLINING = ["-Cllvm-args=-inlinehint-threshold=45", "-Cllvm-args=-inline-threshold=5"];

/** A hash of all that the modules are made from. Cargo remembers only the one that it built last. */
function fingerprint() {
  const within = (/** @type {string} */ folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  const scripts = ["scripts/build-wasm.mjs", "scripts/split-wasm.mjs"];
  const paths = ["Cargo.toml", "Cargo.lock", ...scripts, ...[".cargo", "src", "shaders"].flatMap(within)];
  const hash = createHash("sha256").update(`${profile} ${outputOf("rustc", ["-V"])} ${process.env.RUSTFLAGS}`);
  for (const path of paths.sort().filter((path) => statSync(join(root, path)).isFile())) {
    hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

/**
 * Tidies each function, and puts like ones together, which gzip rewards. Binaryen's -Oz gains little more, slowly.
 * @param {string} module
 * @param {boolean} keepsNames
 */
function shrink(module, keepsNames) {
  const wasmOpt = fileURLToPath(import.meta.resolve("binaryen/bin/wasm-opt"));
  const passes = [
    ...["--duplicate-function-elimination", "--dae", "--optimize-instructions", "--remove-unused-brs"],
    ...["--merge-blocks", "--vacuum", "--coalesce-locals", "--reorder-locals"],
    ...["--reorder-functions-by-name", keepsNames ? "--debuginfo" : "--strip-debug", "--strip-producers"],
  ];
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
  // The readers are loaded on demand, and need their speed more than a smaller size.
  const flags = name === "saddle" && !quick ? ["--", ...LESS_INLINING] : [];
  run("cargo", ["rustc", ...library, "--target", WASM_TARGET, "--profile", profile, ...flags]);
  const module = join(process.env.CARGO_TARGET_DIR || "target", WASM_TARGET, profile, "saddle_gan.wasm");
  run("wasm-bindgen", [module, "--target", "web", "--out-dir", "pkg", "--out-name", name]);
  const path = join(root, `pkg/${name}_bg.wasm`);
  if (!quick) shrink(path, name === "saddle");
  if (name === "saddle") {
    const { first, later } = splitWasm(readFileSync(path));
    writeFileSync(path, first);
    writeFileSync(join(root, "pkg/later_bg.wasm"), later);
  }
  writeFileSync(stamp, sources);
}

ensureRust();
ensureWasmBindgen();

const sources = fingerprint();
if (!quick || extras || !existsSync(join(root, "pkg/extras.js"))) build("extras", sources);
build("saddle", sources);
