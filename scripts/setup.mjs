// Installs whatever the build lacks; with --tests, whatever the tests lack too.

import { parseArgs } from "node:util";
import { ensurePackages } from "./install/npm.mjs";
import { ensurePython } from "./install/python.mjs";
import { ensureLinters, ensureRust, ensureWasmBindgen } from "./install/rust.mjs";
import { ensureSystem } from "./install/system.mjs";
import { root } from "./shell.mjs";

const { tests } = parseArgs({ options: { tests: { type: "boolean" } } }).values;

// Steps that may need the user come before those that take minutes.
ensureSystem(tests ? ["linker", "browser", "driver", "firefox", "vulkan", "python"] : ["linker"]);
ensureRust();
ensurePackages(root);
ensureWasmBindgen();
if (tests) {
  ensureLinters();
  ensurePython();
}
