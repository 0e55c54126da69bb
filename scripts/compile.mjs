// Builds the site and the native tests side by side, since optimising the wasm keeps only one core busy.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { ensureRust } from "./install/rust.mjs";
import { attempt, fail, root } from "./shell.mjs";

ensureRust();
const native = spawn("cargo", ["test", "--release", "--no-run", "--quiet"], { cwd: root, stdio: "inherit" });
const built = attempt("npm", ["run", "build"]);
const [status] = await once(native, "exit");
if (!built || status !== 0) fail("The build failed.");
