import { readFile } from "node:fs/promises";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Layer } from "../../pkg/saddle.js";

export interface Options {
  /** The back end that links ask for. `auto` is used only where WebGPU is absent. */
  backend: "auto" | "cpu" | "webgpu";
}

const smallNet = (out: number): Layer[] => [{ kind: "dense", out: 16 }, { kind: "tanh" }, { kind: "dense", out }];

/** Overrides that make a run quick to compile and to train, even on a software adapter. */
export const SHRUNK = { batch: 32, generator: smallNet(2), critic: smallNet(1) };

export const SMALL = `preset=ring-fogan&${Object.entries(SHRUNK)
  .map(([key, value]) => `${key}=${encodeURIComponent(JSON.stringify(value))}`)
  .join("&")}`;

/** The page, as a user works it. */
export class LabPage {
  readonly page: Page;
  readonly backend: Options["backend"];

  constructor(page: Page, backend: Options["backend"]) {
    this.page = page;
    this.backend = backend;
  }

  get step(): Locator {
    return this.page.getByTestId("step");
  }

  get alert(): Locator {
    return this.page.getByRole("alert");
  }

  get pictures(): Locator {
    return this.page.getByTestId("tile").getByRole("img");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByLabel(name, { exact: true });
  }

  chart(title: string): Locator {
    return this.page.getByRole("figure", { name: title, exact: true });
  }

  async open(fragment: string): Promise<void> {
    await this.page.goto(`./#${fragment}&backend=${this.backend}`);
  }

  /** Opens a link and lets it train to a stop, on the back end that was asked for. */
  async train(fragment: string, stop: number): Promise<void> {
    await this.open(`${fragment}&stop=${stop}`);
    await this.pausedAt(stop);
    await expect(this.page.getByTestId("backend")).toHaveText(this.backend === "webgpu" ? "WebGPU" : "CPU");
  }

  async pausedAt(step: number): Promise<void> {
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
    await expect(this.step).toHaveText(String(step));
    await expect(this.button("Play")).toBeVisible();
  }

  async passes(step: number): Promise<void> {
    await expect.poll(async () => Number(await this.step.textContent())).toBeGreaterThan(step);
  }

  async type(name: string, text: string | number): Promise<void> {
    await this.field(name).fill(String(text));
    await this.field(name).press("Enter");
  }

  async playTo(step: number): Promise<void> {
    await this.type("Stop at", step);
    await this.button("Play").click();
    await this.pausedAt(step);
  }

  async copyLink(): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.button("Copy link").click();
    await expect(this.button("Copied")).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async export(format: string): Promise<Buffer> {
    await this.button("Export").click();
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: format }).click();
    const file = await readFile(await (await download).path());
    await this.button("Close").click();
    return file;
  }

  async csv(format: "Curves" | "Samples"): Promise<Record<string, string>[]> {
    const text = (await this.export(`${format} as CSV`)).toString();
    const [names, ...rows] = text
      .trimEnd()
      .split("\n")
      .map((line) => line.split(","));
    return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]])));
  }

  /** The selected run's experiment, from the JSON editor. */
  async experiment() {
    await this.button("Edit as JSON").click();
    const text = await this.field("Experiment").inputValue();
    await this.button("Close").click();
    return JSON.parse(text);
  }
}

/** Canvases are drawn in turns, some frames after the text around them. */
export function drawn(canvas: Locator): Promise<void> {
  return expect(canvas).not.toHaveAttribute("data-stale");
}

export async function pixels(canvas: Locator): Promise<string> {
  await drawn(canvas);
  return canvas.evaluate((element: HTMLCanvasElement) => element.toDataURL());
}

/** Does something, and expects a canvas to show something else after it. */
export async function expectRedraw(canvas: Locator, action: () => Promise<unknown>): Promise<void> {
  const before = await pixels(canvas);
  await action();
  await expect.poll(async () => (await pixels(canvas)) !== before).toBe(true);
}

/** Every test also fails on a console error, an uncaught exception or a request to another origin. */
export const test = base.extend<Options & { lab: LabPage }>({
  backend: ["auto", { option: true }],
  lab: async ({ page, backend, baseURL }, use) => {
    const faults: string[] = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.context().on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith("data:") && new URL(url).origin !== new URL(baseURL ?? "").origin) faults.push(url);
    });
    await use(new LabPage(page, backend));
    expect(faults).toEqual([]);
  },
});

export { expect };
