import { expect, type LabPage, SMALL, test } from "./fixtures.ts";
import { afterResets, holdings, inEveryWorker, savedAt, saveRunFile, watchEngine, workerOf } from "./mishaps.ts";

const stepOf = async (lab: LabPage) => Number(await lab.step.textContent());
const goesOn = async (lab: LabPage) => lab.passes((await stepOf(lab)) + 3);

/** Leaves a run playing, with a snapshot at step 5 or later. */
async function playOn(lab: LabPage) {
  await lab.pausedAt(5);
  await savedAt(lab, 5);
  await lab.button("Play").click();
  await lab.passes(6);
}

test("a lost device is replaced, and the CPU takes over unasked only from auto @core", async ({ lab, page }) => {
  const asked = lab.backend === "webgpu" ? "webgpu" : "auto";
  await inEveryWorker(page, watchEngine);
  const tiny = encodeURIComponent(JSON.stringify([{ kind: "dense", out: 1 }]));
  await page.goto(
    `./#preset=bumps-least-squares&batch=8&generator=${tiny}&critic=${tiny}&layers=&stop=5&backend=${asked}`,
  );
  await playOn(lab);
  const worker = await workerOf(page);
  const lose = (hasAdapter: boolean) =>
    worker.evaluate((hasAdapter) => {
      watched.hasAdapter = hasAdapter;
      for (const device of watched.devices) device.destroy();
    }, hasAdapter);

  await lose(true);
  await expect(lab.alert).toContainText(/GPU was lost.*goes on from step [1-9].*on a new device/);
  await expect(page.getByTestId("backend")).toHaveText("WebGPU");
  await goesOn(lab);

  await lose(false);
  if (asked === "webgpu") {
    await expect(lab.alert).toContainText("WebGPU is not available");
    await expect(lab.button("Play")).toBeVisible();
    await expect(page.getByTestId("backend")).toHaveText("WebGPU");
    await lab.button("Train on the CPU").click();
  } else await expect(lab.alert).toContainText(/goes on from step [1-9].*on the CPU/);
  await expect(page.getByTestId("backend")).toHaveText("CPU");
  expect(await stepOf(lab)).toBeGreaterThanOrEqual(5);
  await goesOn(lab);
});

test("a worker that dies, panics or hangs is restarted, and the run ends as an unbroken one does", async ({
  lab,
  page,
}) => {
  await page.clock.install();
  await lab.open(`${SMALL}&stop=5&speed=10`);
  await playOn(lab);
  const recovers = async (message: RegExp) => {
    await expect(lab.alert).toContainText(message);
    await lab.button("Dismiss").click();
    await goesOn(lab);
  };

  await (await workerOf(page)).evaluate(() => void setTimeout(close));
  await recovers(/The worker died. The run goes on from step [1-9]/);

  // The engine panics when its own JSON does not parse.
  await (await workerOf(page)).evaluate(() => {
    JSON.parse = () => {
      throw new Error("broken");
    };
    console.error = () => undefined;
  });
  await recovers(/The worker crashed .*unreachable.*goes on from step [1-9]/);

  await (await workerOf(page)).evaluate(
    () =>
      void setTimeout(() => {
        for (;;);
      }),
  );
  await page.clock.runFor(22_000);
  await recovers(/The worker stopped answering.*goes on from step [1-9]/);

  await lab.button("Pause").click();
  await expect(lab.button("Play")).toBeVisible();
  const end = await stepOf(lab);
  const [samples, curves] = [await lab.csv("Samples"), await lab.csv("Curves")];
  await lab.train(`${SMALL}&speed=max`, end);
  expect(await lab.csv("Samples")).toEqual(samples);
  const losses = (rows: typeof curves) => rows.map(({ step, critic_loss }) => [step, critic_loss]);
  expect(losses(await lab.csv("Curves"))).toEqual(losses(curves));
});

test("a worker that always dies is not restarted for ever", async ({ lab, page }) => {
  await lab.train(SMALL, 5);
  await savedAt(lab, 5);
  await inEveryWorker(page, () => {
    throw new Error("broken");
  });
  await (await workerOf(page)).evaluate(() => void setTimeout(close));
  await expect(lab.alert).toContainText("again and again");
  await page.context().unrouteAll();
  await lab.button("Try again").click();
  await lab.pausedAt(5);
  await lab.playTo(8);
});

test("a diverged run names the cause, and goes back to before the edit that ended it", async ({ lab }) => {
  const sgd = encodeURIComponent(JSON.stringify({ kind: "sgd", rate: 0.01 }));
  await lab.train(`${SMALL.replace("fogan", "least-squares")}&critic_optimizer=${sgd}&generator_optimizer=${sgd}`, 6);
  const [samples, file] = [await lab.csv("Samples"), await saveRunFile(lab)];
  await lab.type("Critic rate", 1000);
  await lab.button("Play").click();
  // A loss, a sample or a weight, whichever the page reads first.
  await expect(lab.alert).toContainText(/has stopped.*diverged: .+ is not finite at step \d+/);
  expect(await saveRunFile(lab)).toEqual(file);

  await lab.button("Go back to step 6").click();
  await lab.pausedAt(6);
  await expect(lab.field("Critic rate")).toHaveValue("0.01");
  expect(await lab.csv("Samples")).toEqual(samples);
  await lab.playTo(40);
  await expect(lab.alert).toBeHidden();
});

// web/tools/soak.check.ts does 200.
test("resets leave nothing behind", async ({ lab, page }) => {
  await inEveryWorker(page, watchEngine);
  await lab.train(SMALL, 1);
  const [before, after] = [await afterResets(lab, 4), await afterResets(lab, 12)];
  // The allocator may take one more block as it fragments.
  expect(after.wasm - before.wasm).toBeLessThan(2e6);
  expect(after.heap - before.heap).toBeLessThan(1e6);
  await expect.poll(async () => (await holdings(page)).stored).toBeLessThanOrEqual(13);
});
