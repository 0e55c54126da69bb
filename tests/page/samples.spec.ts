// The views and exports of images, text and the user's own points, held against what the library gives for the same run.

import type { Locator } from "@playwright/test";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { formatValue } from "../../web/common/format.ts";
import { drawn, expect, expectRedraw, type LabPage, SMALL, test } from "./fixtures.ts";

interface Own {
  shape: number[];
  values: number[];
  alphabet?: string;
  columns?: string[];
}

const STEPS = 3;

/** Trains small nets on this data with the library, and opens the run in the page. Returns what the library saw. */
async function openOwn(lab: LabPage, own: Own, count: number) {
  await lab.train(SMALL, 1);
  const { file, ...seen } = await lab.page.evaluate(
    async ({ own, count, steps }) => {
      const { Trainer } = await import(new URL("lib/saddle.js", location.href).href);
      const isPoints = own.shape.length === 2 && !own.alphabet;
      const shape = own.alphabet ? [1, own.shape[1], own.alphabet.length] : own.shape.slice(1);
      const out = shape.reduce((size, side) => size * side);
      const generator = [{ kind: "dense", out }, { kind: "reshape", shape }, { kind: "tanh" }];
      const critic = [{ kind: "dense", out: 8 }, { kind: "tanh" }, { kind: "dense", out: 1 }];
      const data = { ...own, values: (isPoints ? Float32Array : Uint8Array).from(own.values) };
      const run = await Trainer.create({ preset: "ring-fogan", batch: 8, generator, critic }, { data });
      await run.step(steps);
      const samples = await run.sample(count);
      const { distances } = await run.nearest(await run.sample(32));
      return {
        file: [...(await run.save())] as number[],
        samples: [...samples] as number[],
        lines: (own.alphabet ? run.decode(samples) : []) as string[],
        distance: distances.sort()[16] as number,
      };
    },
    { own, count, steps: STEPS },
  );
  await lab.button("Runs").click();
  const chosen = { name: "own.safetensors", mimeType: "application/octet-stream", buffer: Buffer.from(file) };
  await lab.page.locator("dialog input[type=file]").setInputFiles(chosen);
  await lab.pausedAt(STEPS);
  return seen;
}

async function exportSome(lab: LabPage, format: string, count: number | string): Promise<Buffer> {
  await lab.button("Export").click();
  await lab.type("Number of samples", count);
  const download = lab.page.waitForEvent("download");
  await lab.page.getByRole("button", { name: format }).click();
  const file = Buffer.concat(await (await (await download).createReadStream()).toArray());
  await lab.button("Close").click();
  return file;
}

function imagesIn(zip: Buffer): { name: string; size: number[]; hasAlpha: boolean; rgb: number[] }[] {
  return Object.entries(unzipSync(zip)).map(([name, bytes]) => {
    const { width, height, alpha, data } = PNG.sync.read(Buffer.from(bytes));
    return { name, size: [height, width], hasAlpha: alpha, rgb: [...data].filter((_, i) => i % 4 < 3) };
  });
}

/** The colour at a share of the way across and down. */
async function colourAt(canvas: Locator, ...place: [number, number]): Promise<number[]> {
  await drawn(canvas);
  return canvas.evaluate((element: HTMLCanvasElement, [x, y]) => {
    const pixel = element.getContext("2d")?.getImageData(x * element.width, y * element.height, 1, 1);
    return [...(pixel?.data.subarray(0, 3) ?? [])];
  }, place);
}

test("colour images that are not square are shown, matched, scored and exported", async ({ lab, page }) => {
  const [rows, height, width] = [70, 8, 32];
  // Red on the left and blue on the right, with a green pixel in the corner that numbers each.
  const image = (row: number): number[] =>
    Array.from({ length: height * width }, (_, at) =>
      at === 0 ? [0, row, 0] : at % width < width / 2 ? [255, 0, 0] : [0, 0, 255],
    ).flat();
  const values = Array.from({ length: rows }, (_, row) => image(row)).flat();
  const seen = await openOwn(lab, { shape: [rows, height, width, 3], values }, 300);

  const real = page.getByRole("img", { name: "Real images" });
  // Four across and sixteen down.
  await expect.poll(() => colourAt(real, 0.57, 0.53)).toEqual([255, 0, 0]);
  expect(await colourAt(real, 0.68, 0.53)).toEqual([0, 0, 255]);

  await lab.button("Nearest").click();
  await lab.button("Interpolation").click();
  const spacing = formatValue(1 / 127.5);
  await expect(page.getByText(`distance ${formatValue(seen.distance)} · real ${spacing}`)).toBeVisible();
  await expect(lab.pictures).toHaveCount(4);
  await expect(lab.chart("Fréchet distance (not FID)").getByRole("listitem")).toHaveText([/distance \d/, /floor \d/]);
  for (const title of ["Precision", "Recall"]) await expect(lab.chart(title).getByText("real data")).toBeAttached();

  const generated = imagesIn(await exportSome(lab, "Generated images as ZIP", 300));
  expect([generated.length, generated[0].name, generated[299].name]).toEqual([
    300,
    "generated/00000.png",
    "generated/00299.png",
  ]);
  expect(generated.every(({ size, hasAlpha }) => String(size) === "8,32" && !hasAlpha)).toBe(true);
  const errors = generated.flatMap(({ rgb }) => rgb).map((byte, i) => Math.abs(byte - 127.5 * (1 + seen.samples[i])));
  expect(errors.every((error) => error <= 0.5)).toBe(true);

  const training = imagesIn(await exportSome(lab, "Real images as ZIP", "10,000")).map(({ rgb }) => rgb);
  expect(
    training
      .sort((a, b) => a[1] - b[1])
      .flat()
      .join(),
  ).toBe(values.join());
  await expectRedraw(page.getByRole("img", { name: "Interpolation" }), () => lab.button("Step").click());
});

test("an export of grey images checks its count, shows its progress and can be cancelled @gpu", async ({
  lab,
  page,
}) => {
  const generator = [{ kind: "dense", out: 64 }, { kind: "tanh" }];
  await lab.train(
    `preset=digits-fogan&batch=8&layers=nearest&generator=${JSON.stringify(generator)}&critic=[{"kind":"dense","out":1}]`,
    2,
  );
  await expect(page.getByTestId("note")).toHaveText(/^distance \d\S* · real \d/);

  await lab.button("Export").click();
  const zip = page.getByRole("button", { name: "Generated images as ZIP" });
  for (const count of ["0", "2.5", "1,5", "many", "65001"]) {
    await lab.type("Number of samples", count);
    await zip.click();
    await expect(lab.alert).toHaveText(/must be a whole number from 1 to 65,000/);
  }
  await lab.type("Number of samples", 65_000);
  await zip.click();
  await expect(page.getByText(/^[1-9][\d,]* of 65,000$/)).toBeVisible();
  await lab.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(lab.alert).toBeHidden();
  await lab.button("Close").click();

  const [{ size, rgb }, ...others] = imagesIn(await exportSome(lab, "Generated images as ZIP", 1));
  expect([size, others]).toEqual([[8, 8], []]);
  expect(rgb.every((byte, i) => byte === rgb[i - (i % 3)]) && new Set(rgb).size > 5).toBe(true);
});

test("lines stay text, beside real ones, along a path and in their file", async ({ lab, page }) => {
  const lines = ["<b>é</b>", "<i>&lt;", "é  b"];
  const alphabet = [...new Set(` ${lines.join("")}`)].join("");
  const values = lines.flatMap((line) => [...line.padEnd(8)].map((character) => alphabet.indexOf(character)));
  const seen = await openOwn(lab, { shape: [3, 8], values, alphabet }, 3000);
  const shown = (name: string) => page.getByRole("list", { name }).getByRole("listitem");

  await expect.poll(() => shown("First Order GAN").allTextContents()).toEqual(seen.lines.slice(0, 64));
  expect(new Set(await shown("Real lines").allTextContents())).toEqual(new Set(lines));
  await expect(page.locator(".lines :is(b, i)")).toHaveCount(0);

  await lab.button("Interpolation").click();
  await lab.button("Nearest").click();
  await expect(page.getByText("copies 0/32 · real 0/3")).toBeVisible();
  const path = await shown("Interpolation").allTextContents();
  expect(path.filter((_, i) => i % 8 === 0)).toEqual(seen.lines.slice(0, 8));
  const partners = await page.locator(".partner").allTextContents();
  expect(partners.length === 32 && partners.every((line) => lines.includes(line))).toBe(true);
  for (let n = 1; n <= 6; n++) await expect(lab.chart(`${n}-gram JSD`).getByText("floor")).toBeAttached();

  expect((await exportSome(lab, "Generated lines as text", 3000)).toString()).toBe(`${seen.lines.join("\n")}\n`);
  expect((await lab.export("Figure as PNG")).length).toBeGreaterThan(30_000);
});

test("the user's points are drawn and exported in their own units", async ({ lab, page }) => {
  // Two tight clusters at opposite corners, and one outlier.
  const points = Array.from({ length: 999 }, (_, i) => (i % 2 ? [1e6 + (i % 3), 0.001] : [1e6 + 1000, 0.002]));
  const own = { shape: [1000, 2], values: [...points.flat(), 1e6, 5], columns: ["=price", "rate, yearly"] };
  const seen = await openOwn(lab, own, 5000);
  await expect(page.getByTestId("summary")).toContainText("100% out of view");
  await expectRedraw(lab.pictures, () => lab.button("Critic").click());
  const [near, far] = [1 / 12, 11 / 12];
  await expect.poll(() => colourAt(lab.pictures, 0.5, 0.5)).toEqual([255, 255, 255]);
  const clusters = [
    [near, far],
    [far, near],
  ].map(([x, y]) => colourAt(lab.pictures, x, y));
  for (const [red, , blue] of await Promise.all(clusters)) expect(blue - red).toBeGreaterThan(100);

  await lab.button("Latent grid").click();
  await page.getByRole("button", { name: "Latent space" }).hover();
  await expect(page.getByTestId("latent")).toHaveText(/→ \(1000\d{3}, -?\d\.\d{6}\)$/);

  const [head, ...rows] = (await exportSome(lab, "Generated points as CSV", 5000)).toString().trimEnd().split("\n");
  expect(head).toBe(`'=price,"rate, yearly"`);
  expect(rows.flatMap((row) => row.split(",").map((cell) => Math.fround(Number(cell))))).toEqual(seen.samples);
});

test("points in many dimensions are shown four columns at a time, and scored", async ({ lab }) => {
  await lab.train('preset=ring-fogan&batch=32&data={"noise":[6]}', 2);
  await expect(lab.chart("Fréchet distance (not FID)").getByRole("listitem")).toHaveText([/distance \d/, /floor \d/]);
  const columns = lab.page.getByRole("slider", { name: "Columns" });
  await expectRedraw(lab.pictures, () => columns.press("End"));
  await expect(columns).toHaveAttribute("aria-valuetext", "3–6 of 6");
  for (const layer of ["Real", "Generated"]) await expectRedraw(lab.pictures, () => lab.button(layer).click());
});
