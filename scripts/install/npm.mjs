import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run, toStderr } from "../shell.mjs";

/** @param {string} path */
const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);

/**
 * Installs a folder's npm packages, unless each is already there at its locked version.
 * @param {string} folder
 */
export function ensurePackages(folder) {
  const locked = Object.entries(readJson(join(folder, "package-lock.json")).packages);
  const installed = locked.every(
    ([path, { optional, version }]) => optional || readJson(join(folder, path, "package.json"))?.version === version,
  );
  if (installed) return;
  // An npm that is building Saddle as a dependency passes its own settings down.
  const local = ["--global=false", "--dry-run=false", "--prefix", "."];
  run("npm", ["ci", ...local, "--include=dev", "--no-audit", "--no-fund"], { ...toStderr, cwd: folder });
}
