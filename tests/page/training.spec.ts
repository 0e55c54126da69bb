import { gzipSync } from "node:zlib";
import type { Route } from "@playwright/test";
import { expect, expectRedraw, LabPage, pixels, SHRUNK, SMALL, test } from "./fixtures.ts";
import { savedAt, workerOf } from "./mishaps.ts";

test("the bare address trains until the ring's modes are found", async ({ lab, page }) => {
  await page.goto("./");
  await expect(lab.chart("Modes found").getByRole("listitem")).toHaveText(["modes 8", "all 8"]);
});

test("the bare address trains on its first 400 kB, and scores when the rest has come", async ({ lab, page }) => {
  const bytes = { asked: 0, sent: 0 };
  const held: (() => Promise<void>)[] = [];
  const sent = new Set<string>();
  let budget = 400_000;
  await page.context().route("**/*", async (route) => {
    const response = await route.fetch();
    const size = sent.has(response.url()) ? 0 : gzipSync(await response.body(), { level: 9 }).length;
    const send = () => route.fulfill({ response });
    bytes.asked += size;
    if (bytes.asked > budget) return void held.push(send);
    sent.add(response.url());
    bytes.sent += size;
    await send();
  });
  await page.goto("./");
  await lab.passes(100);
  console.log(`${bytes.sent} bytes, gzipped, were enough`);

  budget = Number.POSITIVE_INFINITY;
  await Promise.all(held.map((send) => send()));
  await expect(lab.chart("Total variation").getByRole("listitem").first()).toHaveText(/TV [01]/);
  await page.context().unrouteAll({ behavior: "ignoreErrors" });
});

test("a run trains on while its scoring and saving cannot be fetched, and then catches up", async ({ page }) => {
  const lab = new LabPage(page, "auto");
  await page.context().route("**/later_bg*", (route) => route.abort());
  await lab.train(SMALL, 30);
  await expect(page.getByText(/not being saved: part of the page has not been downloaded/)).toBeVisible();
  await page.context().unrouteAll();
  await expect(lab.chart("Total variation")).toBeVisible();
  await savedAt(lab, 30);
  await expect(page.getByText(/not being saved/)).toBeHidden();
});

test("it starts by itself, draws its curves, pauses, steps, goes past its stop and resets @core", async ({
  lab,
  page,
}) => {
  await lab.open(SMALL);
  await lab.passes(5);
  await expect(page.getByTestId("backend")).toHaveText(lab.backend === "cpu" ? "CPU" : "WebGPU");
  await expect(page.getByTestId("adapter")).toHaveText(/\(.+\)/);
  await expect(page.getByTestId("rate")).toHaveText(/^\d/);

  await lab.button("Pause").click();
  await expect(lab.button("Play")).toBeVisible();
  const paused = Number(await lab.step.textContent());
  await expectRedraw(lab.pictures, () => lab.button("Step").click());
  await lab.pausedAt(paused + 1);

  await lab.playTo(paused + 5);
  for (const title of ["Critic loss", "Generator loss", "Pair penalty", "Gradient penalty"]) {
    await expect(lab.chart(title).getByRole("listitem")).toHaveText(/\d/);
  }
  await expect(lab.chart("Total variation").getByRole("listitem")).toHaveText([/TV [01]/, /floor 0\.\d/]);
  await expect(lab.chart("Sliced W1").getByRole("listitem")).toHaveText([/W1 \d/, /floor 0\.\d/]);

  await lab.button("Play").click();
  await lab.passes(paused + 5);
  await lab.button("Reset").click();
  await lab.pausedAt(0);
});

test("images are fetched only when chosen, and shown beside real ones", async ({ lab, page }) => {
  const fetched: string[] = [];
  page.context().on("request", (request) => request.url().endsWith(".bin") && fetched.push(request.url()));
  await lab.train(SMALL, 2);
  expect(fetched).toEqual([]);

  await lab.field("Data").selectOption("digits");
  await lab.pausedAt(2);
  await expect(lab.pictures).toHaveCount(2);
  await expectRedraw(lab.pictures.first(), () => lab.button("Step").click());
  expect(fetched).toEqual([expect.stringMatching(/data\/digits\.bin$/)]);
  const samples = await lab.csv("Samples");
  expect(samples).toHaveLength(64);
  expect(Math.abs(Number(samples[63].pixel_63))).toBeLessThanOrEqual(1);
});

test("a run that goes non-finite stops and says so @core", async ({ lab }) => {
  await lab.train(SMALL, 1);
  await lab.type("Stop at", 500);
  await lab.button("Edit as JSON").click();
  const sgd = { kind: "sgd", rate: 1000 };
  const wild = { preset: "ring-least-squares", ...SHRUNK, generator_optimizer: sgd, critic_optimizer: sgd };
  await lab.field("Experiment").fill(JSON.stringify(wild));
  await lab.button("Train this").click();
  await expect(lab.alert).toContainText(/has stopped.*step \d+/);
  await expect(lab.button("Play")).toBeDisabled();
  await lab.button("Reset").click();
  await expect(lab.button("Play")).toBeEnabled();
});

test("a copied link replays edits and single updates in a fresh profile @gpu", async ({ lab, browser }) => {
  await lab.train(`${SMALL}&seed=5`, 6);
  const untouched = await lab.csv("Samples");
  await lab.type("Critic rate", 0.01);
  await expect(lab.page.getByTestId("changes")).toContainText("Step 6");
  await lab.button("Critic only").click();
  await lab.button("Critic only").click();
  await lab.button("Generator only").click();
  await lab.button("Generator only").click();
  await lab.playTo(14);
  const samples = await lab.csv("Samples");
  expect(samples[0].x).not.toEqual(untouched[0].x);

  const link = await lab.copyLink();
  expect(link).toContain("#v=1&run=");
  const fresh = new LabPage(await browser.newPage(), lab.backend);
  await fresh.page.goto(link);
  await fresh.pausedAt(14);
  expect(await fresh.csv("Samples")).toEqual(samples);
  await expect(fresh.field("Critic rate")).toHaveValue("0.01");
  await fresh.page.close();
});

test("each net steps alone, and slow motion walks through one step", async ({ lab, page }) => {
  await lab.train(SMALL, 3);
  const samples = await lab.csv("Samples");
  await expectRedraw(lab.pictures, () => lab.button("Critic only").click());
  expect(await lab.csv("Samples")).toEqual(samples);
  await lab.button("Generator only").click();
  await lab.pausedAt(4);
  expect((await lab.csv("Samples"))[0].x).not.toEqual(samples[0].x);

  // It then starts held, and does not move on while the test looks.
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.button("Slow motion").click();
  await expect(lab.button("Hold")).toHaveAttribute("aria-pressed", "true");
  const caption = page.getByTestId("caption");
  await expect(caption).toContainText("1 of 5. The generator makes samples");
  await expect(page.locator(".node.generator")).toHaveAttribute("data-lit", "true");
  await expect(page.locator(".node.critic")).toHaveAttribute("data-lit", "false");
  for (const phase of [2, 3, 4, 5]) {
    await expectRedraw(lab.pictures, () => lab.button("Next").click());
    await expect(caption).toContainText(`${phase} of 5`);
  }
  await lab.button("Finish").click();
  await expect(caption).toBeHidden();
  await lab.pausedAt(5);
});

test("the timeline goes back to the start, and the speed travels in the link", async ({ lab, page }) => {
  await lab.train(`${SMALL}&speed=30`, 12);
  const latest = await pixels(lab.pictures);
  await expectRedraw(lab.pictures, () => lab.field("Timeline").press("Home"));
  await expect(page.getByTestId("shown")).toHaveText("step 0");
  await expect(lab.step).toHaveText("12");
  await lab.field("Timeline").press("End");
  await expect(page.getByTestId("shown")).toHaveText("step 12");
  expect((await pixels(lab.pictures)) === latest).toBe(true);

  await expect(lab.field("Speed")).toHaveValue("30");
  await lab.field("Speed").selectOption({ label: "Full speed" });
  await expect(page).toHaveURL(/speed=max/);
});

test("a pause is answered while the worker is busy scoring, and no step follows it", async ({ lab, page }) => {
  await lab.open(SMALL);
  await lab.passes(2);
  const scoring = new Promise<Route>((resolve) => void page.context().route("**/held", resolve));
  // The next scores block the worker until their request is answered.
  await (await workerOf(page)).evaluate(() => {
    const { parse } = JSON;
    JSON.parse = (text) => {
      if (text.includes("tv_floor")) {
        JSON.parse = parse;
        const request = new XMLHttpRequest();
        request.open("GET", "held", false);
        request.send();
      }
      return parse(text);
    };
  });
  const held = await scoring;
  await lab.button("Pause").click();
  await expect(lab.button("Play")).toBeVisible();
  const step = Number(await lab.step.textContent());
  await held.fulfill();
  await lab.button("Step").click();
  await savedAt(lab, step + 1);
});
