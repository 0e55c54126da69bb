// What only the system's package manager provides: a linker, the browsers, a driver for one, a software Vulkan driver
// and Python.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { findChromedriver, findChromium, findFirefox } from "../browser.mjs";
import { fail, findOnPath, isRoot, outputOf, run, toStderr } from "../shell.mjs";
import { systemPython } from "./python.mjs";

/** @typedef {keyof typeof NEEDS} Need */

const isLinux = process.platform === "linux";
const isUbuntu = existsSync("/etc/os-release") && /^ID="?ubuntu/m.test(readFileSync("/etc/os-release", "utf8"));

/** @type {{ program: string, refresh?: string[], install: string[], packages: Partial<Record<Need, string>> }[]} */
const MANAGERS = [
  {
    program: "apt-get",
    refresh: ["update"],
    install: ["install", "-y", "--no-install-recommends"],
    packages: {
      linker: "build-essential",
      browser: isUbuntu ? "chromium-browser" : "chromium",
      driver: isUbuntu ? "chromium-chromedriver" : "chromium-driver",
      firefox: isUbuntu ? "firefox" : "firefox-esr",
      vulkan: "mesa-vulkan-drivers",
      python: "python3-venv",
    },
  },
  {
    program: "dnf",
    install: ["install", "-y"],
    packages: {
      linker: "gcc",
      browser: "chromium",
      driver: "chromedriver",
      firefox: "firefox",
      vulkan: "mesa-vulkan-drivers",
      python: "python3",
    },
  },
  {
    program: "pacman",
    install: ["-S", "--needed", "--noconfirm"],
    packages: {
      linker: "gcc",
      browser: "chromium",
      driver: "chromium",
      firefox: "firefox",
      vulkan: "vulkan-swrast",
      python: "python",
    },
  },
  {
    program: "brew",
    install: ["install"],
    packages: { browser: "google-chrome", driver: "chromedriver", firefox: "firefox", python: "python" },
  },
  {
    program: "winget",
    install: ["install"],
    packages: {
      browser: "Google.Chrome",
      driver: "Chromium.ChromeDriver",
      firefox: "Mozilla.Firefox",
      python: "Python.Python.3.12",
    },
  },
];

/** macOS has Metal and Windows has WARP, so only Linux can lack a driver for native wgpu. */
function hasVulkanDriver() {
  if (!isLinux || process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES) return true;
  return ["/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"].some((path) => existsSync(path) && readdirSync(path).length);
}

/**
 * Ubuntu's browser packages are stubs for snaps. Where snaps cannot run, as in a container, the stub is there but fails.
 * @param {string | undefined} program
 */
const works = (program) => program !== undefined && (!isUbuntu || outputOf(program, ["--version"]) !== undefined);

const NEEDS = {
  // Elsewhere, Rust's installer sees to it.
  linker: { name: "a C linker", isMet: () => !isLinux || findOnPath("cc") },
  browser: { name: "Chromium", isMet: () => works(findChromium()) },
  driver: { name: "ChromeDriver", isMet: () => works(findChromedriver()) },
  firefox: { name: "Firefox", isMet: () => works(findFirefox()) },
  vulkan: { name: "a Vulkan driver", isMet: hasVulkanDriver },
  python: { name: "Python", isMet: () => outputOf(systemPython, ["-c", "import ensurepip"]) !== undefined },
};

/**
 * Installs what is missing when run as root, and otherwise prints the command that will.
 * @param {Need[]} needs
 */
export function ensureSystem(needs) {
  const missing = needs.filter((need) => !NEEDS[need].isMet());
  if (missing.length === 0) return;

  const names = missing.map((need) => NEEDS[need].name).join(", ");
  const { program, refresh, install, packages } =
    MANAGERS.find((manager) => findOnPath(manager.program)) ?? fail(`Install ${names}, then try again.`);
  const installMissing = [...install, ...new Set(missing.flatMap((need) => packages[need] ?? []))];
  const steps = refresh ? [refresh, installMissing] : [installMissing];
  if (!isRoot) {
    const sudo = isLinux ? "sudo " : "";
    const command = steps.map((args) => `${sudo}${program} ${args.join(" ")}`).join(" && ");
    fail(`Missing: ${names}. Run this, then try again:\n\n  ${command}\n`);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  for (const args of steps) run(program, args, { ...toStderr, env });

  const broken = missing.filter((need) => !NEEDS[need].isMet()).map((need) => NEEDS[need].name);
  if (broken.length === 0) return;
  fail(
    `${program} gave no working ${broken.join(", ")}. Install that another way, then try again. ` +
      "CHROMIUM, CHROMEDRIVER and FIREFOX can be set to programs that are not on PATH.",
  );
}
