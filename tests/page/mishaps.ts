// Ways to get at the page's worker and storage, and to make them fail.

import { readFile } from "node:fs/promises";
import type { Page, Worker } from "@playwright/test";
import { expect, type LabPage, SHRUNK } from "./fixtures.ts";

/** The training worker now alive. */
export async function workerOf(page: Page): Promise<Worker> {
  await expect.poll(() => page.workers().length).toBe(1);
  return page.workers()[0];
}

/** Runs a function in each of the page's workers, before the worker's own code. */
export async function inEveryWorker(page: Page, script: () => void): Promise<void> {
  await page.context().route("**/assets/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${script})();${await response.text()}` });
  });
}

export async function savedAt(lab: LabPage, step: number): Promise<void> {
  await expect(lab.page.getByTestId("saved")).toHaveText(`Saved at step ${step.toLocaleString("en-US")}`);
}

export async function saveRunFile(lab: LabPage, button = "Save run file"): Promise<Buffer> {
  await lab.button("Runs").click();
  const download = lab.page.waitForEvent("download");
  await lab.button(button).first().click();
  const file = await readFile(await (await download).path());
  await lab.button("Close").click();
  return file;
}

export async function drop(page: Page, name: string, contents: Buffer | string): Promise<void> {
  await expect(page.getByTestId("step")).toBeVisible();
  const dataTransfer = await page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    { name, bytes: [...Buffer.from(contents)] },
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

/** A run file of two steps on the user's own data, made by the library. */
export async function ownRunFile(page: Page, data: object, request: object = SHRUNK): Promise<Buffer> {
  const bytes = await page.evaluate(
    async ({ request, data }) => {
      const { Trainer } = await import(new URL("lib/saddle.js", location.href).href);
      const values = Float32Array.from((data as { values: number[] }).values);
      const run = await Trainer.create(request, { backend: "cpu", data: { ...data, values } });
      await run.step(2);
      return [...(await run.save())];
    },
    { request, data },
  );
  return Buffer.from(bytes);
}

export type Records = Record<string, unknown>;

/** All that the page has stored, with each typed array as `{ Uint8Array: base64 }` or the like. */
export function readStorage(page: Page): Promise<Records> {
  return page.evaluate(async () => {
    if ((await indexedDB.databases()).length === 0) return {};
    const done = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const store = (await done(indexedDB.open("saddle"))).transaction("runs").objectStore("runs");
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    const spell = (_: string, value: unknown) =>
      ArrayBuffer.isView(value)
        ? {
            [value.constructor.name]: btoa(
              Array.from(new Uint8Array(value.buffer), (byte) => String.fromCharCode(byte)).join(""),
            ),
          }
        : value;
    return JSON.parse(JSON.stringify(Object.fromEntries(keys.map((key, i) => [key, values[i]])), spell));
  });
}

/** Stores what `readStorage` gave, as an earlier visit would have. */
export async function writeStorage(page: Page, records: Records): Promise<void> {
  const body = '<link rel="icon" href="icon.svg">';
  await page.route("**/blank.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./blank.html");
  await page.evaluate(async (text) => {
    const bytes = (base64: string) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const revived = JSON.parse(text, (_, value) => {
      if (value?.Float32Array) return new Float32Array(bytes(value.Float32Array).buffer);
      return value?.Uint8Array ? bytes(value.Uint8Array) : value;
    });
    const opening = indexedDB.open("saddle", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("runs");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("runs", "readwrite");
    for (const [key, value] of Object.entries(revived)) transaction.objectStore("runs").put(value, key);
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }, JSON.stringify(records));
}

export const keysOf = (records: Records, kind: string): string[] =>
  Object.keys(records).filter((key) => key.startsWith(`${kind}/`));

/** Notes the wasm's memory and the GPU devices in `watched`, passes a software adapter off as hardware, and can hide it. */
export function watchEngine(): void {
  const watched = { memory: undefined as unknown, devices: new Set<GPUDevice>(), hasAdapter: true };
  Object.assign(globalThis, { watched });
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
    const instance = await instantiate(module, imports);
    watched.memory ??= instance.exports.memory;
    return instance;
  }) as typeof instantiate;
  if (!navigator.gpu) return;
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
  const { requestAdapter } = GPU.prototype;
  GPU.prototype.requestAdapter = async function (options) {
    return watched.hasAdapter ? requestAdapter.call(this, options) : null;
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (options) {
    const device = await requestDevice.call(this, options);
    watched.devices.add(device);
    void device.lost.then(() => watched.devices.delete(device));
    return device;
  };
}

declare global {
  const watched: { memory: WebAssembly.Memory; devices: Set<GPUDevice>; hasAdapter: boolean };
}

/** Presses Reset, each time after a step, and gives what might have grown. */
export async function afterResets(lab: LabPage, count: number) {
  await lab.page.evaluate(async (count) => {
    const press = async (label: string, step: string) => {
      [...document.querySelectorAll("button")].find((button) => button.textContent === label)?.click();
      const isDone = () => document.querySelector('[aria-busy="false"] [data-testid="step"]')?.textContent === step;
      do await new Promise((resolve) => setTimeout(resolve, 5));
      while (!isDone());
    };
    await press("Reset", "0");
    for (let i = 0; i < count; i++) {
      await press("Step", "1");
      await press("Reset", "0");
    }
  }, count);
  return holdings(lab.page);
}

/** Needs `watchEngine`. */
export async function holdings(page: Page) {
  const browser = await page.context().newCDPSession(page);
  await browser.send("HeapProfiler.collectGarbage");
  const [heap, dom] = [await browser.send("Runtime.getHeapUsage"), await browser.send("Memory.getDOMCounters")];
  const worker = await workerOf(page);
  return {
    ...(await worker.evaluate(() => ({ wasm: watched.memory.buffer.byteLength, devices: watched.devices.size }))),
    heap: heap.usedSize + heap.backingStorageSize,
    nodes: dom.nodes,
    stored: keysOf(await readStorage(page), "about").length,
  };
}
