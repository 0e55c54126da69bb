// Runs that do not simply start: heavy ones, trained ones, and those on the user's data.

import { textCell } from "../../web/export/cells.ts";
import { expect, LabPage, SMALL, test } from "./fixtures.ts";
import { drop, ownRunFile, savedAt, saveRunFile } from "./mishaps.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";
const table = (header: string) =>
  [header, ...Array.from({ length: 60 }, (_, i) => `${1000 + ((i * 7) % 31)},${(i * 13) % 17},${i % 5}.5`)].join("\n");

test("a heavy link asks first, and loses nothing if refused", async ({ lab, page }) => {
  await lab.train(SMALL, 3);
  const dialog = page.getByRole("dialog");
  const wide = JSON.stringify([
    { kind: "dense", out: 2048 },
    { kind: "relu" },
    { kind: "dense", out: 2048 },
    { kind: "dense", out: 1 },
  ]);
  const heavy = `preset=ring-wgan-gp&batch=1024&critic=${encodeURIComponent(wide)}`;
  await lab.open(heavy);
  await expect(dialog).toContainText(/needs [\d.]+ MB of memory.*On this CPU, its [\d,]+ steps will take about \d/);
  await lab.button("Not now").click();
  await expect(page).toHaveURL(/stop=3/);
  await lab.playTo(5);

  await lab.open(`${heavy}&embed=samples`);
  await page.reload();
  await expect(page.getByTestId("forecast")).toContainText("MB of memory");
  await expect(dialog.or(lab.pictures)).toBeHidden();
  await lab.button("Start").click();
  await expect(lab.pictures).toBeVisible();
});

test("own data outlasts changes and a reload, its link asks for it, and its names stay text", async ({
  lab,
  page,
  browser,
}) => {
  const [name, contents] = [`${HOSTILE}.csv`, table(`=1+1,${HOSTILE},"a,b"`)];
  await lab.train(SMALL, 2);
  await drop(page, name, contents);
  await lab.button("Train on it").click();
  await expect(lab.field("Data").locator(":checked")).toHaveText(name);
  await lab.field("Data").selectOption("moons");
  await lab.field("Data").selectOption({ label: name });
  await lab.field("Objective").selectOption("least_squares");
  await lab.pausedAt(2);
  await lab.button("Reset").click();
  await lab.playTo(3);
  await savedAt(lab, 3);
  await page.reload();
  await lab.pausedAt(3);
  const samples = (await lab.export("Samples as CSV")).toString();
  expect(samples).toMatch(new RegExp(`^run,step,'=1\\+1,${HOSTILE.replace(/[()]/g, "\\$&")},"a,b"\nA,3,10\\d\\d`));
  await lab.button("Runs").click();
  await expect(page.getByRole("dialog").getByRole("listitem").first()).toContainText(name);
  await lab.button("Close").click();

  const link = await lab.copyLink();
  await expect(page.getByRole("dialog")).toContainText(/does not hold your data.*onerror/);
  const other = new LabPage(await browser.newPage(), lab.backend);
  await other.page.goto(link);
  await expect(other.page.getByTestId("need")).toContainText(`needs ${name} (3 columns of numbers)`);
  for (const shown of [page, other.page]) await expect(shown.locator("img[onerror]")).toHaveCount(0);
  await drop(other.page, name, contents);
  await other.button("Train on it").click();
  await other.pausedAt(3);
  expect((await other.export("Samples as CSV")).toString()).toBe(samples);
  await other.page.close();
});

test("generated text stays text in a spreadsheet, and a run file brings its data along", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  const lines = { shape: [4, 2], values: [1, 2, 2, 1, 1, 1, 2, 2], alphabet: "@=+", source: "lines.txt" };
  await drop(page, "run.safetensors", await ownRunFile(page, lines, { preset: "words-fogan", batch: 4 }));
  await lab.pausedAt(2);
  const texts = (await lab.csv("Samples")).map(({ text }) => text).filter(Boolean);
  expect(texts.length).toBeGreaterThan(0);
  for (const text of texts) expect(text).toMatch(/^'[@=+]+$/);
  await lab.button("Reset").click();
  await lab.playTo(1);
  expect((await saveRunFile(lab)).toString("latin1")).toContain("lines.txt");
});

test("a cell of text is never a formula", () => {
  const cells = {
    plain: "plain",
    "a-b": "a-b",
    "=A1": "'=A1",
    "-2+3": "'-2+3",
    " @x": "' @x",
    'say "hi", twice': '"say ""hi"", twice"',
    "a;=B1": '"a;\'=B1"',
    "\t+1": "\"'\t'+1\"",
  };
  expect(Object.keys(cells).map(textCell)).toEqual(Object.values(cells));
});

test("the paper's presets show their cost and ask for data, to which their nets adapt", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  await lab.button("Gallery").click();
  await expect(page.locator(".papers strong")).toHaveCount(8);
  await page.getByRole("link", { name: "Billion Word, small" }).click();
  await expect(page.getByTestId("need")).toContainText("lines of up to 32 characters");
  await expect(page.getByTestId("forecast")).toContainText(/MB of memory.*will take about/);
  await drop(page, "points.csv", table("x,y,z"));
  await expect(page.getByRole("dialog")).toContainText("points.csv");
  await drop(page, "lines.txt", "the cat sat on the mat\na dog ran\nbirds fly south\n".repeat(5));
  await expect(page.getByRole("dialog")).toContainText("lines.txt");
  await lab.button("Train on it").click();
  await lab.passes(1);
  const { data, source, generator } = await lab.experiment();
  expect(source).toBe("lines.txt");
  expect(data.text.symbols).toBeLessThan(30);
  expect(generator.at(-2).out).toBe(data.text.symbols);
});

test("a trained run opens from the gallery, with a bar for its data, and trains on", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  await page.context().route("**/digits.bin", async (route) => {
    await expect(page.getByRole("progressbar", { name: "Loading Digits" })).toBeVisible();
    await route.continue();
  });
  await lab.button("Gallery").click();
  await page.getByRole("link", { name: /^Open trained.*8×8 digits/ }).click();
  await lab.passes(100);
  const step = Number(await lab.step.textContent());
  await lab.pausedAt(step);
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(lab.chart("Critic loss").getByRole("listitem")).toHaveText(/\d/);
  await lab.playTo(step + 2);
  expect(await lab.copyLink()).toContain("#trained=digits-fogan&");
  await lab.button("Reset").click();
  await expect(page).not.toHaveURL(/trained=/);

  await lab.open("trained=../secret");
  await expect(lab.alert).toContainText('trained: "../secret" is not one of');
});

test("a link to a trained run is not taken for a stored run of its preset", async ({ lab, page, context }) => {
  await lab.train("preset=digits-fogan", 1);
  await savedAt(lab, 1);
  const next = new LabPage(await context.newPage(), lab.backend);
  await page.close();
  await next.open("trained=digits-fogan&stop=1");
  await next.passes(100);
});
