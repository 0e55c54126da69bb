// Python with NumPy and safetensors, for the manual's examples.

import { join } from "node:path";
import { outputOf, run, toStderr } from "../shell.mjs";
import { cache } from "./cache.mjs";

const isWindows = process.platform === "win32";
const environment = join(cache, "python");

export const systemPython = isWindows ? "python" : "python3";
export const python = join(environment, isWindows ? "Scripts/python.exe" : "bin/python");

export function ensurePython() {
  if (outputOf(python, ["-c", "import numpy, safetensors"]) !== undefined) return;
  run(systemPython, ["-m", "venv", "--clear", environment], toStderr);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "numpy", "safetensors"], toStderr);
}
