import { readFileSync } from "node:fs";
import type { Route } from "@playwright/test";
import { expect, LabPage, SHRUNK, SMALL, test } from "./fixtures.ts";
import { drop, keysOf, readStorage, savedAt, saveRunFile, writeStorage } from "./mishaps.ts";

/** What the first release stored of a run on own points that took ten minutes. Never change it. */
const VERSION_1 = JSON.parse(readFileSync(new URL("./stored-v1.json", import.meta.url), "utf8"));

const recents = (lab: LabPage) => lab.page.getByRole("dialog").getByRole("listitem");

test("a run file opens by button or drop, with its curves, and goes on to the same bits", async ({ lab, page }) => {
  await lab.train(`${SMALL}&seed=4`, 6);
  const [file, curves] = [await saveRunFile(lab), await lab.csv("Curves")];
  await lab.playTo(12);
  const samples = await lab.csv("Samples");

  await drop(page, "cut.safetensors", file.subarray(0, -9));
  await expect(lab.alert).toContainText("cut.safetensors cannot be opened");
  await lab.pausedAt(12);
  await lab.train(`${SMALL}&seed=5`, 1);
  await drop(page, "run.safetensors", file);
  await lab.pausedAt(6);
  await expect(lab.field("Seed")).toHaveValue("4");
  const kept = (rows: typeof curves) => rows.map(({ step, critic_loss, tv }) => [step, critic_loss, tv]);
  expect(kept(await lab.csv("Curves"))).toEqual(kept(curves));
  await lab.playTo(12);
  expect(await lab.csv("Samples")).toEqual(samples);

  await lab.button("Runs").click();
  const picker = page.waitForEvent("filechooser");
  await lab.button("Open a run file").click();
  await (await picker).setFiles({ name: "run.safetensors", mimeType: "", buffer: file });
  await lab.pausedAt(6);
});

test("compared runs outlast a reload during a save, a closed tab, a link and Back", async ({ lab, page, context }) => {
  await lab.train(`${SMALL}&speed=30&with=${encodeURIComponent(SMALL.replace("fogan", "wgan-gp"))}`, 20);
  await savedAt(lab, 20);
  // The next snapshot's transaction is kept open, and the page goes while it is.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (String(key).startsWith("snapshot/")) {
        const stall = () => this.count().addEventListener("success", stall);
        stall();
        location.reload();
      }
      return put.call(this, value, key);
    };
  });
  const reloaded = page.waitForEvent("load");
  await lab.button("Play").click();
  await reloaded;
  await expect(page.getByRole("status")).toHaveText("Resumed from step 20.");
  await lab.passes(22);
  await lab.button("Pause").click();
  await expect(lab.button("Play")).toBeVisible();
  const step = Number(await lab.step.textContent());
  await savedAt(lab, step);
  const samples = await lab.csv("Samples");

  const next = new LabPage(await context.newPage(), lab.backend);
  await page.close();
  await next.page.goto("./");
  await next.pausedAt(step);
  await next.train(SMALL, 2);
  await next.page.goBack();
  await next.pausedAt(step);
  await expect(next.pictures).toHaveCount(2);
  expect(await next.csv("Samples")).toEqual(samples);
});

test("a link is followed even if the page writes its address in the same moment", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  await lab.button("Density").evaluate((toggle: HTMLElement, fragment) => {
    location.hash = fragment;
    toggle.click();
  }, `${SMALL}&stop=2`);
  await lab.pausedAt(2);
  await expect(page).toHaveURL(/stop=2/);
});

test("two tabs on one run do not overwrite each other", async ({ lab, page, context }) => {
  await lab.train(SMALL, 4);
  await savedAt(lab, 4);
  const twin = new LabPage(await context.newPage(), lab.backend);
  // A duplicated tab has the history of the first.
  await twin.page.addInitScript(
    (state) => history.state ?? history.replaceState(state, ""),
    await page.evaluate(() => history.state),
  );
  await twin.page.goto(page.url());
  await expect(twin.page.getByRole("status")).toHaveText("Resumed from step 4.");
  await twin.playTo(9);
  await savedAt(twin, 9);
  await page.reload();
  await lab.pausedAt(4);
  await lab.button("Runs").click();
  await expect(recents(lab)).toHaveText([/step 4 .*open in this tab/, /step 9 .*open in another tab/]);
});

test("a tab that is slow to open a run does not overwrite what another has saved since", async ({
  lab,
  page,
  context,
}) => {
  await lab.train("preset=digits-fogan", 1);
  await savedAt(lab, 1);
  const twin = new LabPage(await context.newPage(), lab.backend);
  const loading = new Promise<Route>((resolve) => void context.route("**/digits.bin", resolve));
  await twin.page.addInitScript((state) => history.replaceState(state, ""), await page.evaluate(() => history.state));
  await twin.page.goto(page.url());
  const held = await loading;
  await lab.playTo(3);
  await savedAt(lab, 3);
  await page.close();
  await held.continue();
  await savedAt(twin, 1);
  await twin.button("Runs").click();
  await expect(recents(twin)).toHaveText([/step 1 .*open in this tab/, /step 3 /]);
});

test("scores go on at a file's number of samples, and diagnostics outlast a reload", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  const file = await page.evaluate(async (request) => {
    const { Trainer } = await import(new URL("lib/saddle.js", location.href).href);
    const run = await Trainer.create({ preset: "ring-fogan", ...request }, { backend: "cpu" });
    await run.step(2);
    await run.metrics();
    return [...(await run.save())];
  }, SHRUNK);
  await drop(page, "run.safetensors", Buffer.from(file));
  await lab.pausedAt(2);
  await lab.playTo(6);
  await savedAt(lab, 6);
  const column = async (name: string) => (await lab.csv("Curves")).map((row) => row[name]).filter(Boolean);
  const [floors, slopes] = [await column("tv_floor"), await column("target_slope")];
  expect([floors.length > 1, slopes.length > 1, new Set(floors).size]).toEqual([true, true, 1]);
  await page.reload();
  await lab.pausedAt(6);
  expect(await column("target_slope")).toEqual(slopes);
});

test("full storage is reported, training goes on, and saving does once there is room", async ({
  lab,
  page,
  baseURL,
}) => {
  const browser = await page.context().newCDPSession(page);
  const { origin } = new URL(baseURL ?? "");
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await lab.train(SMALL, 3);
  await expect(lab.alert).toContainText("storage is full");
  await expect(page.getByTestId("saved")).toHaveText("Not saved");
  await lab.playTo(7);
  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await lab.playTo(9);
  await savedAt(lab, 9);
  await expect(lab.alert).toBeHidden();
});

test("where storage is forbidden, a run that was left is kept in memory", async ({ lab, page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("access is denied", "SecurityError");
    };
  });
  await lab.train(SMALL, 7);
  await expect(lab.alert).toContainText(/not being saved.*access is denied/);
  await lab.button("Reset").click();
  await lab.pausedAt(0);
  await lab.button("Runs").click();
  await expect(recents(lab)).toHaveText(/step 7 .*Not saved/);
  await lab.button("Open").click();
  await lab.pausedAt(7);
  await lab.playTo(9);
});

test("what version 1 stored opens whole, outlasts brief runs, and is what is still written", async ({ lab, page }) => {
  const [about] = keysOf(VERSION_1, "about").map((key) => VERSION_1[key]);
  const brief = Array.from({ length: 20 }, (_, i) => [
    `about/brief${i}`,
    { ...about, id: `brief${i}`, title: "Brief", spent: 1, time: about.time + 1 + i },
  ]);
  const later = { "about/later": { version: 2, id: "later" } };
  await writeStorage(page, { ...VERSION_1, ...Object.fromEntries(brief), ...later });
  await lab.train(SMALL, 1);
  await savedAt(lab, 1);
  await lab.button("Runs").click();
  await expect(recents(lab)).toHaveCount(14);
  const old = recents(lab).filter({ hasText: "points.csv" });
  const download = page.waitForEvent("download");
  await old.getByRole("button", { name: "Download" }).click();
  const file = readFileSync(await (await download).path());
  await old.getByRole("button", { name: "Open" }).click();
  await lab.pausedAt(about.step);
  expect(Object.keys((await lab.csv("Samples"))[0])).toEqual(["run", "step", "height", "weight"]);
  await lab.playTo(about.step + 2);
  await savedAt(lab, about.step + 2);

  const shapeOf = (records: object) =>
    JSON.parse(JSON.stringify(records), (key, value) =>
      typeof value === "object" || key === "version" ? value : typeof value,
    );
  expect(shapeOf(await readStorage(page))).toMatchObject(shapeOf({ ...VERSION_1, ...later }));

  // The data is stored once, however many runs use it.
  await lab.type("Seed", 8);
  await lab.pausedAt(about.step + 2);
  await savedAt(lab, about.step + 2);
  expect(keysOf(await readStorage(page), "data")).toHaveLength(1);
  await lab.button("Runs").click();
  await old.last().getByRole("button", { name: "Delete" }).click();
  await lab.button("Really delete").click();
  await expect(old).toHaveCount(1);
  const left = await readStorage(page);
  expect([`snapshot/${about.id}` in left, `data/${about.data.id}` in left]).toEqual([false, true]);

  await drop(page, "old.safetensors", file);
  await lab.pausedAt(about.step);
});

test("an embedded figure stores nothing", async ({ lab, page }) => {
  await lab.open(`${SMALL}&stop=3&embed=samples,controls`);
  await lab.pausedAt(3);
  await lab.button("Reset").click();
  await lab.pausedAt(0);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});
