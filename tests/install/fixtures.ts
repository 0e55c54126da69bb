import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { test as base, expect } from "@playwright/test";
import { ensureRust } from "../../scripts/install/rust.mjs";
import { root } from "../../scripts/shell.mjs";

export const REPOSITORY = pathToFileURL(root).href.replace(/\/$/, "");

/** Compiled dependencies are kept between runs. They stay apart from the checkout's, whose source may differ. */
export const TARGET = join(root, "target/install");

ensureRust();
// Without what `npm run` adds, a command sees only the user's own settings.
const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name));
const env = { ...Object.fromEntries(inherited), CARGO_TARGET_DIR: TARGET };

/** An empty folder outside the checkout. */
export class Outside {
  readonly folder = mkdtempSync(join(tmpdir(), "saddle-install-"));
  readonly #servers: ChildProcess[] = [];

  /** Runs a command to its end, and gives what it printed. */
  run([program, ...args]: string[], cwd = this.folder): string {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
    expect(status, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
    return stdout;
  }

  /** Starts a server, and gives the address that it prints. */
  serve([program, ...args]: string[]): Promise<string> {
    const server = spawn(program, args, {
      cwd: this.folder,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#servers.push(server);
    return new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error(`${program} ${args.join(" ")} ended`)));
      server.stdout.on("data", (text) => {
        const [address] = /http:\/\/localhost:\d+\//.exec(stripVTControlCharacters(String(text))) ?? [];
        if (address) resolve(address);
      });
    });
  }

  remove(): void {
    for (const { pid, exitCode } of this.#servers) if (pid && exitCode === null) process.kill(-pid);
    rmSync(this.folder, { recursive: true });
  }
}

export const test = base.extend<{ outside: Outside }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  outside: async ({}, use) => {
    const outside = new Outside();
    // Cargo goes by modification times, so it could take another copy's build for this one's.
    for (const build of [["--release"], ["--profile", "web", "--target", "wasm32-unknown-unknown"]]) {
      outside.run(["cargo", "clean", "--package", "saddle-gan", ...build], root);
    }
    await use(outside);
    outside.remove();
  },
});

export { expect };
