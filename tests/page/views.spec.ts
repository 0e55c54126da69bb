import { expect, expectRedraw, SMALL, test } from "./fixtures.ts";

test("every layer draws, and the latent grid maps a latent to its sample @gpu", async ({ lab, page }) => {
  await lab.train(`${SMALL}&speed=30`, 10);
  for (const layer of ["Real", "Generated", "Critic", "Density", "Trails", "Gradients", "Latent grid"]) {
    await expectRedraw(lab.pictures, () => lab.button(layer).click());
  }
  await expect(page).toHaveURL(/layers=dataset,density,trails,arrows,mesh/);

  const pad = page.getByRole("button", { name: "Latent space" });
  await expectRedraw(lab.pictures, () => pad.hover({ position: { x: 5, y: 5 } }));
  await expect(page.getByTestId("latent")).toHaveText(/^\(-\d\.\d\d, \d\.\d\d\) → \(-?\d\.\d\d, -?\d\.\d\d\)$/);
  await expectRedraw(lab.pictures, () => pad.press("ArrowRight"));

  await lab.button("Exact critic").click();
  await expect(lab.pictures.nth(1)).toHaveAccessibleName("Exact critic of the samples, at step 10");
  await expect(page.getByTestId("critic-loss")).toHaveText(/critic -?\d/);
});

test("1-D data gets densities and the critic as curves", async ({ lab, page }) => {
  await lab.train("preset=bumps-fogan&batch=32", 3);
  await expect(page.getByRole("group", { name: "Layers" }).getByRole("button")).toHaveCount(4);
  for (const layer of ["Real", "Generated", "Critic"])
    await expectRedraw(lab.pictures, () => lab.button(layer).click());
});

test("an IPM run shows Φ, the oracle's gap and the 1/T guide", async ({ lab }) => {
  await lab.train("preset=ring-ipm&batch=32", 4);
  await expect(lab.chart("Regularized IPM Φ").getByRole("listitem")).toHaveText(/Φ \d/);
  await expect(lab.chart("Oracle's gap").getByRole("listitem")).toHaveText(/gap \d/);
  await expect(lab.chart("Running mean of ‖∇Φ‖²").getByRole("listitem")).toHaveText([/mean -?\d/, /1\/T \d/]);
  await expectRedraw(lab.pictures, () => lab.button("Critic only").click());
  await lab.button("Generator only").click();
  await lab.pausedAt(5);
});

test("curves read out, zoom, smooth, change axes and mark an edit", async ({ lab, page }) => {
  await lab.train(SMALL, 30);
  const chart = lab.chart("Pair penalty");
  const canvas = chart.locator("canvas");
  await expect(chart.getByRole("listitem")).toHaveText(/\d/);
  await expectRedraw(canvas, () => lab.field("Smooth").press("End"));
  await expectRedraw(canvas, () => lab.field("Smooth").press("Home"));

  const area = chart.locator(".u-over");
  await area.hover();
  await expect(page.getByTestId("hovered")).toHaveText("step 15");
  const shown = Number(await chart.locator("b").textContent());
  const { x, y, width } = (await area.boundingBox()) ?? { x: 0, y: 0, width: 0 };
  await page.mouse.down();
  await page.mouse.move(x + (5 / 6) * width, y + 20, { steps: 3 });
  await page.mouse.up();
  await expect(lab.button("Zoom")).toHaveAttribute("aria-pressed", "true");
  await area.hover();
  await expect(page.getByTestId("hovered")).toHaveText("step 20");
  await expectRedraw(canvas, () => lab.button("Zoom").click());

  await expectRedraw(canvas, () => lab.field("Critic rate, slider").press("ArrowRight"));
  await expect(page.getByTestId("changes")).toContainText("Step 30: Critic rate");
  for (const axis of ["Log y", "Log x", "Seconds"]) await expectRedraw(canvas, () => lab.button(axis).click());

  const rows = await lab.csv("Curves");
  expect(rows.map(({ step }) => Number(step))).toEqual([...Array(31).keys()]);
  expect(shown / Number(rows[15].pair_penalty)).toBeCloseTo(1, 1);
  expect(Number(rows[30].tv)).toBeGreaterThan(Number(rows[30].tv_floor));
});

test("figures export as PNG, and the run as a video that plays", async ({ lab, page }) => {
  await lab.train(`${SMALL}&speed=30`, 8);
  await expect(lab.chart("Total variation")).toBeVisible();
  for (const format of ["Figure as PNG", "Curves as PNG", "Samples as PNG"]) {
    const file = await lab.export(format);
    expect(file.toString("latin1", 1, 4)).toBe("PNG");
    expect(file.readUInt32BE(16)).toBeGreaterThan(1000);
    expect(file.length).toBeGreaterThan(30_000);
  }
  const video = await lab.export("Run as video");
  // The site's policy allows it no video.
  await page.goto("about:blank");
  const width = await page.evaluate(async (base64) => {
    const player = Object.assign(document.createElement("video"), { muted: true });
    player.src = `data:video/webm;base64,${base64}`;
    await player.play();
    return player.videoWidth;
  }, video.toString("base64"));
  expect(width).toBe(672);
});
