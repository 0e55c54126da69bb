// Measures the page itself. Run it on a quiet machine.

import { expect, test } from "../../tests/page/fixtures.ts";

const EVERY_LAYER = "layers=real,generated,density,critic,arrows,mesh,trails,exact,dataset,interpolation,nearest";
const SECONDS = 6;

test("time to the first step", async ({ page }) => {
  await page.goto("./", { waitUntil: "commit" });
  const found = await page.waitForFunction(() => {
    const step = Number(document.querySelector('[data-testid="step"]')?.textContent);
    return step > 0 && performance.now();
  });
  const milliseconds = Number(await found.jsonValue());
  console.log(`first step shown after ${milliseconds.toFixed(0)} ms`);
  expect(milliseconds).toBeGreaterThan(0);
});

for (const preset of ["ring-ipm", "ring-fogan", "fashion-fogan", "words-fogan"]) {
  test(`the page's rate beside the library's on ${preset}`, async ({ lab, page }) => {
    await lab.open(`preset=${preset}&speed=max&stop=1000000&${EVERY_LAYER}`);
    await lab.passes(60);
    const shown = await page.evaluate(async (seconds) => {
      const steps = (): number => Number(document.querySelector('[data-testid="step"]')?.textContent);
      const tasks: PerformanceEntry[] = [];
      new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask", buffered: true });
      const [first, start] = [steps(), performance.now()];
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      const longTasks = tasks.map(({ duration, startTime }) => `${duration} ms at ${(startTime / 1000).toFixed(1)} s`);
      return { rate: (1000 * (steps() - first)) / (performance.now() - start), longTasks };
    }, SECONDS);
    await lab.button("Pause").click();

    const alone = await page.evaluate(
      async ({ preset, steps }) => {
        const { Trainer } = await import(new URL("lib/saddle.js", location.href).href);
        const run = await Trainer.create({ preset });
        await run.step(60);
        const start = performance.now();
        await run.step(steps);
        return (1000 * steps) / (performance.now() - start);
      },
      { preset, steps: Math.ceil((shown.rate * SECONDS) / 2) },
    );
    const share = ((100 * shown.rate) / alone).toFixed(0);
    const rates = `${shown.rate.toFixed(1)} of ${alone.toFixed(1)} steps/s (${share}%)`;
    console.log(`${preset}: ${rates}, tasks over 50 ms: ${shown.longTasks.join(", ") || "none"}`);
    expect(shown.rate).toBeGreaterThan(0);
  });
}
