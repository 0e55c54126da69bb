// Works the page for long, and checks that nothing grows and that it still answers.

import { expect, SMALL, test } from "../../tests/page/fixtures.ts";
import { afterResets, holdings, inEveryWorker, watchEngine } from "../../tests/page/mishaps.ts";

test("200 resets", async ({ lab, page }) => {
  await inEveryWorker(page, watchEngine);
  await lab.train("preset=ring-fogan", 1);
  const [before, after] = [await afterResets(lab, 20), await afterResets(lab, 200)];
  console.log("after 20 resets", before, "and 200 more", after);
  // The allocator may take one more block as it fragments.
  expect(after.wasm - before.wasm).toBeLessThan(2e6);
  expect(after).toMatchObject({ devices: before.devices, stored: before.stored });
  expect(after.nodes).toBeLessThan(1.1 * before.nodes);
  expect(after.heap - before.heap).toBeLessThan(2e6);
});

test("100,000 steps", async ({ lab, page }) => {
  await inEveryWorker(page, watchEngine);
  await lab.train(`${SMALL}&speed=max`, 20_000);
  const before = await holdings(page);
  await lab.playTo(120_000);
  const after = await holdings(page);
  console.log("after 20,000 steps", before, "and 100,000 more", after);
  expect(after.wasm - before.wasm).toBeLessThan(1e6);
  expect(after.devices).toBe(before.devices);
});

for (const preset of ["ring-ipm", "ring-fogan", "fashion-fogan"]) {
  test(`a pause of ${preset}`, async ({ lab, page }) => {
    await lab.open(`preset=${preset}&speed=max&stop=1000000`);
    await lab.passes(20);
    const waits = await page.evaluate(async () => {
      const button = document.querySelector(".play") as HTMLButtonElement;
      const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
      const until = async (label: string): Promise<void> => {
        while (button.textContent !== label) await sleep(1);
      };
      const waits: number[] = [];
      for (let i = 0; i < 20; i++) {
        await until("Pause");
        await sleep(500 + 37 * i);
        const pressed = performance.now();
        button.click();
        await until("Play");
        waits.push(Math.round(performance.now() - pressed));
        button.click();
      }
      return waits.sort((a, b) => a - b);
    });
    console.log(`${preset}: stopped after ${waits[10]} ms in the median, and ${waits[19]} ms at most`);
    expect(waits[10]).toBeLessThan(200);
  });
}
