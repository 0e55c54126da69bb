// Runs the native tests. Arguments go on to `cargo test`.

import { existsSync } from "node:fs";
import { ensureRust } from "./install/rust.mjs";
import { run } from "./shell.mjs";

// Without a GPU, most of the time goes on compiling shaders, which Chromium's software driver does three times as fast
// as Mesa's. A real GPU still comes first.
const swiftShader = ["/usr/lib/chromium", "/usr/lib64/chromium-browser", "/opt/google/chrome"]
  .map((folder) => `${folder}/vk_swiftshader_icd.json`)
  .find((path) => existsSync(path));
const isChosen = process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES;
const drivers = swiftShader && !isChosen && { VK_ADD_DRIVER_FILES: swiftShader, VK_LOADER_DRIVERS_DISABLE: "lvp_icd*" };
// Mesa's way of choosing a device complains, for each test, where there is no desktop.
const env = { NODEVICE_SELECT: "1", ...drivers, ...process.env };

ensureRust();
run("cargo", ["test", "--release", ...process.argv.slice(2)], { env });
