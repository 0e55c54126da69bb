import { readFileSync } from "node:fs";
import { expect, SHRUNK, test } from "./fixtures.ts";

declare const saddle: typeof import("../../web/lib/index.ts");

/** What the library holds, as the browser's own interfaces show it. */
interface Held {
  devices: Set<GPUDevice>;
  buffers: Set<GPUBuffer>;
  memories: WebAssembly.Memory[];
}
declare const held: Held;

function watchHoldings(): void {
  const held: Held = { devices: new Set(), buffers: new Set(), memories: [] };
  Object.assign(window, { held });
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...given) => {
    const made = await instantiateStreaming(...given);
    held.memories.push(made.instance.exports.memory as WebAssembly.Memory);
    return made;
  };
  if (!("GPUDevice" in window)) return;
  const [{ createBuffer, destroy }, { destroy: destroyBuffer }] = [GPUDevice.prototype, GPUBuffer.prototype];
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    held.devices.add(this);
    held.buffers.add(buffer);
    return buffer;
  };
  GPUDevice.prototype.destroy = function () {
    held.devices.delete(this);
    return destroy.call(this);
  };
  GPUBuffer.prototype.destroy = function () {
    held.buffers.delete(this);
    return destroyBuffer.call(this);
  };
}

test.beforeEach(async ({ lab: { page } }) => {
  await page.addInitScript(watchHoldings);
  const body = `<link rel="icon" href="icon.svg">
    <script type="module">import * as saddle from "./lib/saddle.js"; window.saddle = saddle;</script>`;
  await page.route("**/plain.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./plain.html");
  await page.waitForFunction("window.saddle");
});

test("overlapping calls queue, and chunking changes no bit @core", async ({ page, backend }) => {
  const result = await page.evaluate(
    async ({ backend, SHRUNK }) => {
      const request = { ...saddle.presets["ring-fogan"].experiment, ...SHRUNK, seed: 1 };
      const whole = await saddle.Trainer.create(request, { backend });
      await whole.step(7);
      const parts = await saddle.Trainer.create(request, { backend });
      const [, , , , scores] = await Promise.all([
        parts.step(2),
        parts.sample(5),
        parts.step(4),
        parts.step(),
        parts.metrics(500),
      ]);
      return {
        facts: [parts.steps, parts.backend, parts.shape, (await parts.takeHistory()).length / parts.series.length],
        whole: [...(await whole.sample(20))],
        parts: [...(await parts.sample(10))],
        tv: scores.tv,
        dispatches: parts.cost.dispatches,
        kernels: (await parts.profile()).length,
      };
    },
    { backend, SHRUNK },
  );
  expect(result.facts).toEqual([7, backend, [2], 7]);
  expect(result.parts).toEqual(result.whole.slice(0, 20));
  expect(result.tv).toBeGreaterThan(0);
  expect(result.dispatches).toBeGreaterThan(0);
  expect(result.kernels).toBeGreaterThan(0);
});

test("it trains on the user's points, and finds its bundled images", async ({ page, backend }) => {
  const { points, images } = await page.evaluate(async (backend) => {
    const values = Float32Array.from({ length: 300 }, (_, i) => 1000 + (i % 7));
    const data = { shape: [100, 3], values };
    const own = await saddle.Trainer.create({ preset: "ring-fogan", batch: 16 }, { backend, data });
    const fashion = await saddle.Trainer.create({ preset: "fashion-fogan" }, { backend });
    await own.step(2);
    return { points: [...(await own.sample(4))], images: (await fashion.real(2)).length };
  }, backend);
  expect(points).toHaveLength(12);
  for (const value of points) expect(Math.abs(value - 1003)).toBeLessThan(20);
  expect(images).toBe(2 * 28 * 28);
});

test("errors name their field, and destroying a busy run is safe @core", async ({ page, backend }) => {
  const outcomes = await page.evaluate(
    async ({ backend, SHRUNK }) => {
      const outcome = (call: Promise<unknown>): Promise<string> =>
        call.then(
          () => "done",
          (error) => (error instanceof Error ? error.message : "not an Error"),
        );
      const request = { preset: "ring-fogan", ...SHRUNK };
      const run = await saddle.Trainer.create(request, { backend });
      const early = [
        await outcome(saddle.Trainer.create({ ...request, batch: 0 })),
        await outcome(saddle.Trainer.create(request, { data: { shape: [4, 2], values: new Float32Array(3) } })),
        await outcome(run.step(-1)),
      ];
      const calls = [run.step(3), run.sample(1)].map(outcome);
      await Promise.resolve();
      run.destroy();
      run.destroy();
      return [...early, ...(await Promise.all(calls))];
    },
    { backend, SHRUNK },
  );
  expect(outcomes.map((message) => message.split(/[:.]/)[0])).toEqual(["batch", "data", "n", "done", "trainer"]);
});

test("a saved run goes on with the same bits, and keeps its history and data @core", async ({ page, backend }) => {
  const result = await page.evaluate(
    async ({ backend, SHRUNK }) => {
      const values = Float32Array.from({ length: 80 }, (_, i) => 500 + ((i * i) % 13));
      const data = { shape: [40, 2], values, source: "mine.csv", columns: ["a", "b"] };
      const run = await saddle.Trainer.create(SHRUNK, { backend, data });
      await run.step(3);
      const scores = await run.metrics(200);
      await run.stepCritic();
      const [file, slim] = [await run.save(), await run.save({ data: false })];
      const held = saddle.readRunData(file);
      const loaded = await saddle.Trainer.load(slim, { backend, data: held });
      await Promise.all([run.step(3), loaded.step(3)]);
      const history = await loaded.history();
      const elsewhere = await saddle.Trainer.load(new Blob([file.slice()]), { backend: "cpu" });
      return {
        ends: [String(await run.save()), String(await loaded.save())],
        data: [JSON.stringify(data), JSON.stringify(held, [...Object.keys(data), ...values.keys()])],
        headers: [file, slim].map(saddle.readRunFile).map(({ steps, needsData }) => [steps, needsData]),
        facts: [loaded.steps, loaded.columns, elsewhere.steps, [...history.steps], slim.length < file.length - 320],
        curves: [[...history.values], [...(await run.takeHistory())]],
        scores: [history.scores, [{ step: 3, values: scores }]],
        missing: await saddle.Trainer.load(slim).then(String, String),
      };
    },
    { backend, SHRUNK },
  );
  for (const [actual, expected] of [result.ends, result.data, result.curves, result.scores]) {
    expect(actual).toEqual(expected);
  }
  expect(result.headers).toEqual([
    [3, false],
    [3, true],
  ]);
  expect(result.facts).toEqual([6, ["a", "b"], 3, [1, 2, 3, 4, 5, 6], true]);
  expect(result.missing).toMatch(/^InvalidInput: data: .*"mine.csv"/);
});

test("it opens the command's files, fetches a file's bundled set, and estimates", async ({ page }) => {
  const fixture = (name: string): Buffer => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));
  const result = await page.evaluate(
    async (bytes) => {
      const text = await saddle.Trainer.load(Uint8Array.from(bytes));
      const digits = await saddle.Trainer.create({ preset: "digits-fogan" });
      let fetched = 0;
      const onProgress = (loaded: number): void => {
        fetched = loaded;
      };
      const again = await saddle.Trainer.load((await digits.save()).slice().buffer, { onProgress });
      return {
        tokens: [...(await text.sample(3))],
        facts: [text.steps, text.alphabet, again.rows, fetched > 0],
        paper: saddle.estimate({ preset: "lsun-paper" }),
        memory: held.memories[0].buffer.byteLength,
      };
    },
    [...fixture("run-v1-text.safetensors")],
  );
  expect(result.tokens).toEqual(JSON.parse(fixture("run-v1.json").toString()).text.samples);
  expect(result.facts).toEqual([4, " é=", 1797, true]);
  expect(result.paper.bytes).toBeGreaterThan(2 ** 30);
  expect(result.memory).toBeLessThan(2 ** 26);
});

test("errors tell their kind by name", async ({ page }) => {
  const errors = await page.evaluate(async (SHRUNK) => {
    const explosive = await saddle.Trainer.create({ ...SHRUNK, critic_optimizer: { kind: "sgd", rate: 1e6 } });
    const wide = { kind: "dense", out: 1024 } as const;
    const calls = [
      saddle.Trainer.create({ generator: [{ kind: "dense", out: 1e9 }] }),
      saddle.Trainer.create({
        preset: "ring-wgan-gp",
        batch: 16384,
        critic: [...Array(20).fill(wide), ...SHRUNK.critic],
      }),
      saddle.Trainer.load(new Uint8Array(100)),
      saddle.Trainer.load("run.safetensors" as never),
      saddle.Trainer.create(SHRUNK, { backend: "webgpu" }),
      explosive.step(500),
      explosive.save(),
    ];
    const describe = (error: Error & { step?: number }): string =>
      `${error}${error.step === explosive.steps + 1 ? " [step]" : ""}`;
    return Promise.all(calls.map((call) => call.then(String, describe)));
  }, SHRUNK);
  const diverged = /^Diverged: .* is not finite at step \d+.* \[step\]$/;
  const expected = [
    /^InvalidInput: generator\[0\].out: /,
    /^InvalidInput: batch: .* the limit on the CPU back end is 2048/,
    /^InvalidInput: run file: /,
    /^InvalidInput: run file: /,
    /^NoWebGpu: /,
    diverged,
    diverged,
  ];
  expect(errors).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("a device lost in the middle of a call rejects it, and all later ones @device", async ({ page }) => {
  const result = await page.evaluate(async (SHRUNK) => {
    const run = await saddle.Trainer.create(SHRUNK, { backend: "webgpu" });
    await run.step(2);
    const file = await run.save();
    const calls = [run.step(1e7), run.stepCritic(), run.sample(1), run.metrics(10), run.save()];
    setTimeout(() => [...held.devices][0].destroy(), 100);
    const names = await Promise.all(calls.map((call) => call.then(String, (error) => error.name)));
    run.destroy();
    const again = await saddle.Trainer.load(file, { backend: "webgpu" });
    await again.step(2);
    return { names, steps: again.steps };
  }, SHRUNK);
  expect(result).toEqual({ names: Array(5).fill("DeviceLost"), steps: 4 });
});

/** Resets, and then rounds of training with the steps of each. */
const [RESETS, ROUNDS, STEPS] = process.env.SADDLE_SOAK ? [200, 20, 5000] : [3, 4, 20];

test("device and wasm memory stay flat over resets and steps @core", async ({ page, backend }) => {
  if (process.env.SADDLE_SOAK) test.setTimeout(0);
  const [resets, steps] = await page.evaluate(
    async ({ backend, RESETS, ROUNDS, STEPS }) => {
      const holdings = (): number[] => [held.devices.size, held.buffers.size, held.memories[0].buffer.byteLength];
      const linear = (out: number) => [{ kind: "dense" as const, out }];
      const request = { preset: "ring-least-squares", batch: 2, generator: linear(2), critic: linear(1) };
      const reset = async (): Promise<number[]> => {
        const run = await saddle.Trainer.create(request, { backend });
        await run.step(1);
        await run.save();
        run.destroy();
        await run.step(0).catch(() => undefined);
        return holdings();
      };
      const run = await saddle.Trainer.create(request, { backend });
      const train = async (): Promise<number[]> => {
        await run.step(STEPS);
        await Promise.all([run.takeHistory(), run.sample(10), run.metrics(10), run.save()]);
        return holdings();
      };
      const firstAndLast = async (work: () => Promise<number[]>, times: number): Promise<number[][]> => {
        const seen = [];
        for (let time = 0; time <= times; time++) seen.push(await work());
        return [seen[1], seen[times]];
      };
      return [await firstAndLast(reset, RESETS), await firstAndLast(train, ROUNDS)];
    },
    { backend, RESETS, ROUNDS, STEPS },
  );
  expect(resets[0][0]).toBe(backend === "webgpu" ? 1 : 0);
  expect(resets[1]).toEqual(resets[0]);
  expect(steps[1]).toEqual(steps[0]);
});
