import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import axe from "axe-core";
import { zipSync } from "fflate";
import type { ReadOptions } from "../../web/lib/read.ts";
import { expect, type LabPage, SMALL, test } from "./fixtures.ts";

const PICTURES = "tests/read/pictures";
const picture = (name: string): Buffer => readFileSync(`${PICTURES}/${name}`);

type Files = Record<string, string | Uint8Array>;

function idx(sizes: number[], body: Uint8Array): Buffer {
  const header = Buffer.from([0, 0, 8, sizes.length, ...Array(4 * sizes.length).fill(0)]);
  for (const [i, size] of sizes.entries()) header.writeUInt32BE(size, 4 + 4 * i);
  return Buffer.concat([header, body]);
}

/** Calls the built library, from a page with nothing else in it. */
async function readData(page: Page, files: Files, options: ReadOptions = {}) {
  if (!page.url().endsWith("plain.html")) {
    const body = '<link rel="icon" href="icon.svg">';
    await page.route("**/plain.html", (route) => route.fulfill({ contentType: "text/html", body }));
    await page.goto("./plain.html");
  }
  const listed = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...Buffer.from(bytes)] }));
  return page.evaluate(
    async ({ listed, options, library }) => {
      const saddle: typeof import("../../web/lib/index.ts") = await import(library);
      const given = listed.map(({ name, bytes }) => new File([Uint8Array.from(bytes)], name));
      const data = await saddle.readData(given, options);
      return { ...data, type: data.values.constructor.name, values: [...data.values] };
    },
    { listed, options, library: new URL("lib/saddle.js", page.url()).href },
  );
}

async function openImport(lab: LabPage): Promise<void> {
  await lab.train(SMALL, 1);
  await lab.field("Data").selectOption("import");
}

function choose(lab: LabPage, files: Files): Promise<void> {
  const listed = Object.entries(files).map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) }));
  return lab.field("Choose files").setInputFiles(listed);
}

const report = (page: Page) => page.getByRole("dialog").locator(".import-report");

test("the browser's decoders give every kind of picture the right colours", async ({ lab: { page } }) => {
  const expected: Record<string, { quarters: number[][]; within: number }> = JSON.parse(
    readFileSync(`${PICTURES}.json`, "utf8"),
  );
  for (const [name, { quarters, within }] of Object.entries(expected)) {
    const { shape, values } = await readData(page, { [name]: picture(name) }, { size: 2, bytes: true });
    expect(shape, name).toEqual([1, 2, 2, quarters[0].length]);
    const errors = quarters.flat().map((level, i) => Math.abs(level - values[i]));
    expect(Math.max(...errors), `${name}: ${values}`).toBeLessThanOrEqual(within);
  }
});

test("readData gives points, images and text, and names what it leaves out or refuses", async ({ lab: { page } }) => {
  const table = await readData(page, { "a.csv": "\ufeffTitle\r\nname;x;y\r\na;1,5;-2\r\n\r\nb;;3\r\nc;4;5,25\r\n" });
  expect(table).toMatchObject({ shape: [2, 2], values: [1.5, -2, 4, 5.25], columns: ["x", "y"], source: "a.csv" });
  expect(table.report.left_out.map(({ names }) => names)).toEqual([["line 1"], ["line 5"]]);

  const images = gzipSync(idx([1, 1, 2], Uint8Array.of(0, 255)));
  expect(await readData(page, { "a.gz": images })).toMatchObject({ shape: [1, 1, 2, 1], values: [-1, 1] });
  const text = await readData(page, { "names.txt": "anna\nan\n" });
  expect(text).toMatchObject({ alphabet: " an", values: [1, 2, 2, 1, 1, 2, 0, 0], type: "Float32Array" });

  const scrambled = picture("rgb.png").fill(7, 45, 70);
  const inside = {
    "1.png": picture("grey.png"),
    "2.png": scrambled,
    "3.jpg": picture("turned-6.jpg").subarray(0, -40),
  };
  const zipped = await readData(page, { "a.zip": zipSync({ ...inside, ".DS_Store": Uint8Array.of(0) }) });
  expect(zipped.shape).toEqual([1, 16, 16, 1]);
  expect(zipped.report.left_out.flatMap(({ names }) => names)).toEqual([
    "a.zip/.DS_Store",
    "a.zip/2.png",
    "a.zip/3.jpg",
  ]);

  await expect(readData(page, { "cut.gz": images.subarray(0, -9) })).rejects.toThrow(/cut\.gz: .*cut short/);
  await expect(readData(page, { "a.csv": "1,2" }, { limit: -1 })).rejects.toThrow(/limit/);
});

test("a table is previewed, its columns are chosen, and the run gives points in their units", async ({ lab, page }) => {
  const rows = Array.from({ length: 50 }, (_, i) => `${1000 + (i % 7)};${i % 3},5;-${500 + i}`);
  await openImport(lab);
  await choose(lab, { "<b>.csv": ["<img src=x>;b;c", ...rows, "1;2;"].join("\n") });
  await expect(report(page)).toContainText("<b>.csv50 points in 3 dimensions");
  await expect(report(page)).toContainText("Left out 1 row: it has a missing");
  await expect(page.getByRole("img", { name: "Preview of the points" })).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "<img src=x>" })).toBeChecked();
  await page.getByRole("checkbox", { name: "b", exact: true }).uncheck();
  await expect(report(page)).toContainText("50 points in 2 dimensions");
  await page.evaluate(axe.source);
  expect((await page.evaluate<axe.AxeResults>("axe.run()")).violations).toEqual([]);

  await lab.button("Train on it").click();
  await expect(lab.field("Data").locator(":checked")).toHaveText("<b>.csv");
  await lab.pausedAt(1);
  expect(await lab.experiment()).toMatchObject({ data: { own: [2] }, source: "<b>.csv" });
  const [first, second] = Object.values((await lab.csv("Samples"))[0])
    .slice(-2)
    .map(Number);
  expect([Math.abs(first - 1003) < 20, Math.abs(second + 525) < 150]).toEqual([true, true]);
});

test("a refusal offers its remedy, and a folder or a drop can follow it", async ({ lab, page }) => {
  await openImport(lab);
  await choose(lab, { "odd.csv": "a;b\n1.234;5\n2.500;6\n" });
  await expect(lab.alert).toContainText("odd.csv: is ambiguous");
  await expect(lab.button("Train on it")).toBeDisabled();
  await lab.field("Decimal mark").selectOption(".");
  await expect(report(page)).toContainText("2 points");

  await choose(lab, { "many.gz": gzipSync(idx([4_000_000, 64, 64], new Uint8Array(20 * 4096))) });
  await lab.button("Take the first 131,072").click();
  await expect(lab.alert).toContainText("many.gz: is cut short");
  await lab.type("Limit", 3);
  await expect(report(page)).toContainText("3 grey images of 64×64");

  await lab.field("Choose a folder").setInputFiles(PICTURES);
  await expect(report(page)).toContainText(`pictures${readdirSync(PICTURES).length} colour images of 16×16`);
  await lab.type("Size", "8x12");
  await expect(report(page)).toContainText("images of 8×12");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["<i>ada</i>\nemmy\n"], "names.txt"));
    return transfer;
  });
  await page.getByRole("region", { name: "Files" }).dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("dialog").locator("pre")).toHaveText("<i>ada</i>\nemmy");
});

test("a dropped folder is read at the shape that a preset needs", async ({ lab, page }) => {
  await lab.open("preset=cifar10-small");
  const box = await page.getByRole("region", { name: "Files" }).boundingBox();
  const data = { items: [], files: [`${process.cwd()}/${PICTURES}`], dragOperationsMask: 1 };
  const devTools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devTools.send("Input.dispatchDragEvent", { type, x: (box?.x ?? 0) + 20, y: (box?.y ?? 0) + 20, data });
  }
  await expect(report(page)).toContainText(`pictures${readdirSync(PICTURES).length} colour images of 32×32`);
});
