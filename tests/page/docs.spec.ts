import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve as resolvePath } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { runnerImport } from "vite";
import { site } from "../../playwright.config.ts";
import { python } from "../../scripts/install/python.mjs";
import { root } from "../../scripts/shell.mjs";
import { dataUrls } from "../../scripts/vite/data.ts";
import { type Example, PAGES, writeInputs } from "./manual.ts";
import { Host } from "./serve.ts";

const saddle = resolvePath(root, process.env.CARGO_TARGET_DIR ?? "target", "release/saddle");
const STEPS = 2;

let reader: typeof import("./link-reader.ts");

/** Stands in for `saddle`, to cut its runs short. */
const SHORT_SADDLE = `#!/bin/sh
case "$1" in train | sweep) set -- "$@" --steps ${STEPS} --backend cpu ;; esac
exec "${saddle}" "$@"
`;

/** Passes over what installs or builds, but checks that a script is one of the package's. */
const SHELL_PRELUDE = `
npx() { :; }; cargo() { :; }; pip() { :; }; git() { :; }; sudo() { :; }
npm() { [ "$1" != run ] || grep -q "\\"$2\\":" "${join(root, "package.json")}"; }
`;

const HEAD = `<!doctype html><meta charset="utf-8"><script type="importmap">
  { "imports": { "saddle-gan": "/lib/saddle.js", "saddle-gan/element": "/lib/element.js" } }
</script>`;

/** Cuts the library's runs short, and gives an example its `files`. */
const SCRIPT_PRELUDE = `
  import { Trainer } from "saddle-gan";
  const { step } = Trainer.prototype;
  Trainer.prototype.step = function (n = 1) { return step.call(this, Math.min(n, ${STEPS})); };
  globalThis.files = [new File([await (await fetch("points.csv")).blob()], "points.csv")];
`;

/** Where one page of the manual has its examples run. */
class Desk {
  readonly folder = test.info().outputPath("desk");
  readonly tools = test.info().outputPath("tools");

  constructor() {
    expect(existsSync(saddle), `${saddle} is missing: run npm run test:native first`).toBe(true);
    writeInputs(this.folder);
    mkdirSync(this.tools);
    writeFileSync(join(this.tools, "saddle"), SHORT_SADDLE, { mode: 0o755 });
    this.sh("saddle train ring-fogan --out run.safetensors");
  }

  sh(code: string): void {
    this.#run("bash", ["-e", "-o", "pipefail", "-c", SHELL_PRELUDE + code]);
  }

  python(code: string): void {
    this.#run(python, ["-c", code]);
  }

  json(code: string): void {
    expect(reader.resolve(JSON.parse(code)).batch).toBeGreaterThan(0);
  }

  js(code: string, page: Page): Promise<void> {
    writeFileSync(join(this.folder, "prelude.js"), SCRIPT_PRELUDE);
    writeFileSync(join(this.folder, "example.js"), code);
    return this.#browse(page, "", () => page.evaluate('import("/prelude.js").then(() => import("/example.js"))'));
  }

  html(code: string, page: Page): Promise<void> {
    return this.#browse(page, code, async () => {
      for (const figure of await page.locator("saddle-gan, iframe").all()) {
        await figure.scrollIntoViewIfNeeded();
        const inside = (await figure.evaluate(({ localName }) => localName === "iframe"))
          ? figure.contentFrame()
          : figure;
        await expect(inside.getByTestId("tile").first()).toBeVisible();
        await expect(inside.getByRole("alert")).toHaveCount(0);
      }
    });
  }

  #run(program: string, args: string[]): void {
    const env = { ...process.env, PATH: [this.tools, dirname(python), process.env.PATH].join(delimiter) };
    const { status, stderr, error } = spawnSync(program, args, { cwd: this.folder, env, encoding: "utf8" });
    expect(status, error?.message ?? stderr).toBe(0);
  }

  async #browse(page: Page, body: string, check: () => Promise<unknown>): Promise<void> {
    const copies = { "/saddle/": site, "/node_modules/saddle-gan/dist/": site, "/lib/": join(site, "lib") };
    const host = await Host.serving({ ...copies, "/": this.folder });
    try {
      writeFileSync(join(this.folder, "index.html"), HEAD + body.replaceAll("https://example.org", host.origin));
      await page.goto(host.origin, { waitUntil: "networkidle" });
      await check();
      await page.goto("about:blank");
    } finally {
      host.close();
    }
  }
}

const RUNNABLE = ["js", "html", "json", "sh", "python"] as const;

const titleOf = ({ code }: Example): string => code.split("\n").find((line) => /^(?!import|from)\S/.test(line)) ?? code;

test.beforeAll(async () => {
  const path = join(import.meta.dirname, "link-reader.ts");
  reader = (await runnerImport<typeof reader>(path, { plugins: [dataUrls("./", "./")] })).module;
});

for (const { path, examples } of PAGES.filter(({ examples }) => examples.length > 0)) {
  test(`the examples in ${path} run`, async ({ page }) => {
    const faults: string[] = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    const desk = new Desk();
    for (const example of examples) {
      await test.step(titleOf(example), async () => {
        expect(RUNNABLE, "a block in another language needs the mark no-run").toContain(example.language);
        await desk[example.language as (typeof RUNNABLE)[number]](example.code, page);
        expect(faults).toEqual([]);
      });
    }
  });
}

test("the manual's links to runs and sweeps open", async ({ page }) => {
  const links = PAGES.flatMap(({ links }) => links);
  expect(links.length).toBeGreaterThan(0);
  for (const { isSweep, fragment } of links) {
    if (isSweep) {
      await page.goto("about:blank");
      await page.goto(`./claims.html#${fragment}`);
      await expect(page.locator("#sweep")).toBeVisible();
      await expect(page.getByRole("alert"), fragment).toHaveCount(0);
    } else {
      expect.soft(() => reader.readFragment(fragment), fragment).not.toThrow();
    }
  }
});

test("the manual's links to its own files lead somewhere", () => {
  for (const { path, targets } of PAGES) {
    const files = targets.filter((target) => !/^(\w+:|#)/.test(target)).map((target) => target.replace(/#.*/, ""));
    const missing = files.filter((file) => !existsSync(join(root, dirname(path), file)));
    expect.soft(missing, path).toEqual([]);
  }
});
