// Rust, its wasm target and the wasm tools. Each function installs its tool if need be, and puts it on PATH.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { attempt, fail, findOnPath, outputOf, root, run, toStderr } from "../shell.mjs";
import { addToPath, cache, installFromConda } from "./cache.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96";
const INSTALL_RUSTUP =
  process.platform === "win32"
    ? "winget install Rustlang.Rustup"
    : "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y";

function hasWasmTarget() {
  const libraries = outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

export function ensureRust() {
  // A shell that has just installed rustup does not have it on PATH yet.
  if (!findOnPath("cargo")) addToPath(process.env.CARGO_HOME || join(homedir(), ".cargo"));
  if (hasWasmTarget()) return;

  const prefix = join(cache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, "conda-meta"))) {
    const rustup = findOnPath("rustup");
    const addTarget = ["target", "add", WASM_TARGET];
    if (rustup && attempt("rustup", addTarget, toStderr) && hasWasmTarget()) return;
    if (!installFromConda(prefix, [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`])) {
      const command = rustup ? `rustup ${addTarget.join(" ")}` : INSTALL_RUSTUP;
      fail(`Saddle needs Rust with its wasm target. Run this, then try again:\n\n  ${command}\n`);
    }
  }
  addToPath(prefix);
  if (!hasWasmTarget()) fail(`The Rust toolchain in ${prefix} is incomplete. Delete that folder, then try again.`);
}

export function ensureLinters() {
  if (outputOf("cargo", ["fmt", "--version"]) && outputOf("cargo", ["clippy", "--version"])) return;
  run("rustup", ["component", "add", "rustfmt", "clippy"], toStderr);
}

/** The command line tool reads only modules built with exactly its own version of the crate. */
export function ensureWasmBindgen() {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1] ?? fail("Cargo.lock lacks wasm-bindgen.");
  const prefix = join(cache, `wasm-bindgen-${version}`);
  addToPath(prefix);
  if (outputOf("wasm-bindgen", ["--version"])?.split(" ")[1] === version) return;
  console.error("Building wasm-bindgen. This takes a few minutes, once.");
  // Unoptimised, it builds in about half the time and still takes only a second for a module.
  const quickly = ["--debug", "--config", "profile.dev.debug=0"];
  const crate = ["wasm-bindgen-cli", "--locked", "--version", version];
  run("cargo", ["install", ...crate, ...quickly, "--root", prefix], toStderr);
  addToPath(prefix);
}
