import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { site } from "../../playwright.config.ts";
import { stampRelease } from "../../scripts/vite/offline.ts";
import { LabPage, SMALL } from "./fixtures.ts";
import { Host } from "./serve.ts";

const PATH = "/any/sub-path/";

const test = base.extend<{ host: Host }>({
  serviceWorkers: "allow",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = await Host.serving({ [PATH]: site });
    await use(host);
    host.close();
  },
  baseURL: ({ host }, use) => use(host.origin + PATH),
});

/** A copy of the site in which every script has a new name, as after a change to the code. */
function release(name: string): string {
  const folder = test.info().outputPath(name);
  cpSync(site, folder, { recursive: true });
  const scripts = readdirSync(join(folder, "assets")).filter((file) => file.endsWith(".js"));
  for (const path of ["index.html", "claims.html", ...scripts.map((file) => `assets/${file}`)]) {
    const text = readFileSync(join(folder, path), "utf8").replace('<html lang="en"', `$& data-release="${name}"`);
    writeFileSync(
      join(folder, path),
      scripts.reduce((sofar, file) => sofar.replaceAll(file, `${name}-${file}`), text),
    );
  }
  for (const file of scripts) renameSync(join(folder, "assets", file), join(folder, "assets", `${name}-${file}`));
  stampRelease(folder);
  return folder;
}

const controlled = (page: Page) =>
  expect.poll(() => page.evaluate("navigator.serviceWorker.controller?.state")).toBe("activated");

/** Runs the browser's check for a new service worker, and gives the state in which that one ends. */
async function update(page: Page): Promise<string> {
  const worker = await page.evaluateHandle(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    return (registration.installing ?? registration.waiting ?? registration.active) as ServiceWorker;
  });
  const state = (): Promise<string> => worker.evaluate(({ state }) => state);
  const browser = await page.context().newCDPSession(page);
  await browser.send("ServiceWorker.enable");
  let pollsSpentWaiting = 0;
  await expect(async () => {
    // Chromium may hold a new worker back for minutes, until it next stops the old one.
    if ((await state()) === "installed" && ++pollsSpentWaiting > 3) await browser.send("ServiceWorker.stopAllWorkers");
    expect(await state()).toMatch(/activated|redundant/);
  }).toPass({ timeout: 90_000 });
  return state();
}

const isStored = (page: Page, path: string): Promise<boolean> =>
  page.evaluate(async (path) => Boolean(await caches.match(path)), path);

test("after one visit it works offline, with the data that was used", async ({ page, context, host }) => {
  const lab = new LabPage(page, "auto");
  await page.addInitScript(`
    const { register } = navigator.serviceWorker;
    navigator.serviceWorker.register = function (url) {
      globalThis.stepAtRegistration = document.querySelector("[data-testid=step]").textContent;
      return register.call(this, url);
    };`);
  await lab.train("preset=digits-fogan&batch=4", 1);
  await controlled(page);
  expect(await page.evaluate("stepAtRegistration")).toBe("1");
  await expect.poll(() => isStored(page, "lib/data/digits.bin")).toBe(true);
  expect(host.requested.filter((url) => /\.(bin|safetensors)$/.test(url) && !url.includes("digits"))).toEqual([]);
  await page.close();

  host.reachable = false;
  const later = new LabPage(await context.newPage(), "auto");
  await later.train("preset=digits-fogan&batch=4&seed=2", 2);
  await expect(later.page.locator(".uplot").first()).toBeVisible();
  await later.button("Gallery").click();
  await expect(later.page.getByRole("dialog").locator("img").first()).not.toHaveJSProperty("naturalWidth", 0);
  await later.open("preset=fashion-fogan");
  await expect(later.alert).toContainText(/fashion\.bin.*Offline/);

  await later.page.goto("./claims.html#counterexample");
  await later.page.locator("#counterexample").getByRole("button").first().click();
  await expect(later.page.locator("#counterexample canvas").first()).toBeVisible();
});

test("a new release reaches new tabs whole, while an old tab keeps its own", async ({ page, context, host }) => {
  const old = new LabPage(page, "auto");
  await old.train(SMALL, 1);
  await controlled(page);
  const oldClaims = await context.newPage();
  await oldClaims.goto("./claims.html#counterexample");
  await expect(oldClaims.locator("#counterexample")).toBeVisible();

  const fresh = new LabPage(await context.newPage(), "auto");
  for (const name of ["second", "third"]) {
    host.folders = { [PATH]: release(name) };
    await fresh.page.goto("about:blank");
    await fresh.train(`${SMALL}&seed=${name.length}`, 1);
    await expect(fresh.page.locator("html")).toHaveAttribute("data-release", name);
    expect(await update(fresh.page)).toBe("activated");
  }

  // The server no longer has the first release's lazy chunks or its workers.
  await old.button("Gallery").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await oldClaims.locator("#counterexample").getByRole("button").first().click();
  await expect(oldClaims.locator("#counterexample canvas").first()).toBeVisible();

  await page.close();
  await oldClaims.close();
  host.reachable = false;
  await fresh.page.reload();
  await expect(fresh.page.locator("html")).toHaveAttribute("data-release", "third");
  await expect(fresh.pictures).toBeVisible();
  await expect.poll(() => fresh.page.evaluate(() => caches.keys())).toHaveLength(1);
});

test("a half-uploaded release does not replace the stored one", async ({ page, host }) => {
  const lab = new LabPage(page, "auto");
  await lab.train(SMALL, 1);
  await controlled(page);
  const partial = release("partial");
  cpSync(join(site, "claims.html"), join(partial, "claims.html"));
  host.folders = { [PATH]: partial };
  expect(await update(page)).toBe("redundant");

  host.reachable = false;
  await page.reload();
  await expect(lab.pictures).toBeVisible();
  await expect(page.locator("html")).not.toHaveAttribute("data-release");
});

test("a large file is kept once used, and a new release's copy replaces it", async ({ page, host }) => {
  const path = "runs/large.safetensors";
  const publish = (name: string): void => {
    const folder = release(name);
    mkdirSync(join(folder, "runs"), { recursive: true });
    writeFileSync(join(folder, path), name);
    stampRelease(folder);
    host.folders = { [PATH]: folder };
  };
  const read = (): Promise<string> => page.evaluate(async (path) => (await fetch(path)).text(), path);
  publish("first");
  await page.goto("./claims.html");
  await controlled(page);
  expect(await isStored(page, path)).toBe(false);
  expect(await read()).toBe("first");
  await expect.poll(() => isStored(page, path)).toBe(true);

  publish("second");
  expect(await read()).toBe("second");
  expect(await update(page)).toBe("activated");
  host.reachable = false;
  expect(await read()).toBe("second");
});

test("both pages run within their policy, which shuts out other origins", async ({ page, host }) => {
  const violations: string[] = [];
  await page.exposeFunction("violated", (directive: string) => violations.push(directive));
  await page.addInitScript('addEventListener("securitypolicyviolation", (e) => violated(e.effectiveDirective))');
  const other = await Host.serving({ "/": site });
  try {
    for (const [path, ready] of [
      [`./#${SMALL}&stop=2`, ".uplot"],
      ["./claims.html", ".katex"],
    ]) {
      await page.goto(path);
      await expect(page.locator(ready).first()).toBeVisible();
      await page.evaluate(() => document.fonts.ready);
      expect(violations).toEqual([]);

      await page.evaluate((origin) => {
        fetch(`${origin}/icon.svg`, { mode: "no-cors" }).catch(() => {});
        new Image().src = `${origin}/icon.svg`;
        document.head.append(Object.assign(document.createElement("script"), { src: `${origin}/sw.js` }));
      }, other.origin);
      await expect.poll(() => violations.toSorted()).toEqual(["connect-src", "img-src", "script-src-elem"]);
      violations.length = 0;

      const picture = await page.locator('meta[property="og:image"]').getAttribute("content");
      expect((await page.request.get(host.origin + PATH + picture)).headers()["content-type"]).toBe("image/png");
    }
    expect(other.requested).toEqual([]);
  } finally {
    other.close();
  }
});
