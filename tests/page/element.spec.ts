import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Locator } from "@playwright/test";
import axe from "axe-core";
import { site } from "../../playwright.config.ts";
import type { SaddleGanElement } from "../../web/element/index.ts";
import { expectRedraw, SHRUNK, SMALL } from "./fixtures.ts";
import { Host } from "./serve.ts";

const LINK = `#${SMALL}`.replaceAll("&", "&amp;");

/** `show` opens someone's own page, under the policy that the manual asks for, with the element from another origin. */
const test = base.extend<{ show: (body: string) => Promise<Locator[]> }>({
  show: async ({ page }, use) => {
    const cdn = await Host.serving({ "/package/": join(site, "lib") });
    cdn.headers = { "Access-Control-Allow-Origin": "*" };
    const blog = await Host.serving({ "/lib/": join(site, "lib"), "/": test.info().outputPath() });
    const allowed = `'self' ${cdn.origin}`;
    const policy = `script-src ${allowed} 'wasm-unsafe-eval'; connect-src ${allowed}; worker-src ${allowed} blob:`;
    blog.headers = { "Content-Security-Policy": policy };
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await use(async (body) => {
      const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>A blog</title>
        <script type="module" src="${cdn.origin}/package/element.js"></script>
        <main><h1>A post</h1>${body}</main>`;
      writeFileSync(test.info().outputPath("index.html"), html);
      await page.goto(`${blog.origin}/#a-heading`);
      return page.locator("saddle-gan").all();
    });
    cdn.close();
    blog.close();
    expect(faults).toEqual([]);
  },
});

const stepsOf = (figure: Locator): Promise<number> => figure.evaluate((element: SaddleGanElement) => element.steps);

test("several figures train side by side, accessibly, and leave their page alone", async ({ page, show }) => {
  const [points, images] = await show(`
    <saddle-gan link="https://example.org/${LINK}" stop="12" label="A ring" style="height: 400px"></saddle-gan>
    <saddle-gan link="#preset=digits-fogan&amp;batch=4" stop="2" panels="samples curves" style="height: 400px"></saddle-gan>
    <button>Mine</button>`);
  await expect(points.getByTestId("step")).toHaveText("12");
  await expect(images.getByTestId("step")).toHaveText("2");
  await expect(images.locator(".uplot").first()).toBeVisible();
  await points.getByRole("button", { name: "Step", exact: true }).press("Enter");
  await expect(points.getByTestId("step")).toHaveText("13");
  expect(await stepsOf(images)).toBe(2);
  await expect(page.getByRole("figure", { name: "A ring" })).toBeVisible();

  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);

  expect(await page.evaluate(async () => [location.hash, document.title, await indexedDB.databases()])).toEqual([
    "#a-heading",
    "A blog",
    [],
  ]);
  await expect(page.getByRole("button", { name: "Mine" })).toHaveCSS("min-height", "0px");

  const picture = points.getByTestId("tile").getByRole("img");
  await expectRedraw(picture, () => page.evaluate('document.documentElement.style.colorScheme = "dark"'));
});

test("a figure trains only on screen, survives a move, and ends its worker when removed", async ({ page, show }) => {
  const [figure] = await show(`<div style="height: 200vh"></div><saddle-gan link="${LINK}" speed="100"></saddle-gan>`);
  await page.waitForLoadState("networkidle");
  expect(page.workers()).toHaveLength(0);
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(() => stepsOf(figure)).toBeGreaterThan(5);

  await page.getByRole("heading").scrollIntoViewIfNeeded();
  const gainWhileWaiting = async (): Promise<number> => {
    const before = await stepsOf(figure);
    await page.waitForTimeout(500);
    return (await stepsOf(figure)) - before;
  };
  await expect.poll(gainWhileWaiting, { timeout: 10_000 }).toBe(0);
  const rested = await stepsOf(figure);
  await figure.evaluate((element) => document.body.prepend(element));
  expect(await stepsOf(figure)).toBeGreaterThanOrEqual(rested);
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(() => stepsOf(figure)).toBeGreaterThan(rested);

  expect(page.workers()).toHaveLength(1);
  await figure.evaluate((element) => element.remove());
  await expect.poll(() => page.workers().length).toBe(0);
});

test("a figure follows its attributes and methods, and shows faults as text", async ({ page, show }) => {
  const [figure] = await show(`<saddle-gan preset="&lt;img src=x&gt;"></saddle-gan>`);
  const set = (attributes: Record<string, string>): Promise<void> =>
    figure.evaluate((element, attributes) => {
      for (const name of element.getAttributeNames()) element.removeAttribute(name);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    }, attributes);
  await expect(figure.getByRole("alert")).toContainText("<img src=x>");
  await expect(figure.locator("img, canvas")).toHaveCount(0);
  await set({ link: "https://example.org/no-fragment" });
  await expect(figure.getByRole("alert")).toContainText("link:");
  await set({ src: "absent.safetensors" });
  await expect(figure.getByRole("alert")).toContainText("absent.safetensors could not be loaded (status 404)");
  await set({ src: "index.html" });
  await expect(figure.getByRole("alert")).toContainText("index.html cannot be opened");
  await expect.poll(() => page.workers().length).toBe(0);

  await set({ link: `#${SMALL}`, stop: "4", paused: "" });
  await expect(figure.getByTestId("tile")).toBeVisible();
  await expect(figure.getByRole("button", { name: "Play" })).toBeVisible();
  expect(await stepsOf(figure)).toBe(0);
  await figure.evaluate((element: SaddleGanElement) => element.play());
  await expect(figure.getByTestId("step")).toHaveText("4");

  const saved = await page.evaluate<number[]>(`import("/lib/saddle.js").then(async ({ Trainer }) => {
    const run = await Trainer.create(${JSON.stringify({ preset: "ring-fogan", ...SHRUNK })});
    await run.step(7);
    return [...(await run.save())];
  })`);
  writeFileSync(test.info().outputPath("saved.safetensors"), Buffer.from(saved));
  await set({ src: "saved.safetensors", stop: "9" });
  await expect(figure.getByTestId("step")).toHaveText("7");
  await figure.getByRole("button", { name: "Play" }).click();
  await expect(figure.getByTestId("step")).toHaveText("9");
  await expect.poll(() => page.workers().length).toBe(1);
});
