// Measurements of the built library. Each export is one cell.

import { median, secondsOf, throwGpuErrors, timeBlock, timeSteps, watchGpu } from "./timing.mjs";

/**
 * @typedef {import("./timing.mjs").Report} Report
 * @typedef {{ experiment: object, options: { backend: string, tuning?: string } }} Setup
 */

const LIBRARY = new URL("../../dist/lib/saddle.js", import.meta.url).href;
const CHECKED_SAMPLES = 16;
const TIMED_SAMPLES = 1000;
const STEPS_BETWEEN_SCORES = 100;

// wgpu looks for navigator.gpu only where the global object is a window or a worker, and Node's is neither.
if (!("Window" in globalThis)) Object.assign(globalThis, { WorkerGlobalScope: class {} });

/**
 * Loads the library and takes the first step.
 * @param {Setup} setup
 * @param {Report} report
 */
async function start({ experiment, options }, report) {
  if (options.backend === "webgpu") watchGpu(report);
  const began = performance.now();
  const { Trainer } = await import(LIBRARY);
  const run = await Trainer.create(experiment, options);
  const stepper = { advance: (/** @type {number} */ steps) => run.step(steps) };
  await timeBlock(stepper, 1);
  const firstStepMs = performance.now() - began;
  const { dispatches, flops, bytes } = run.cost;
  report({ firstStepMs, adapter: run.adapter, cost: { dispatches, flops, bytes } });
  return { run, stepper };
}

/**
 * @param {Setup & { seconds: number }} cell
 * @param {Report} report
 */
export async function speed(cell, report) {
  const { run, stepper } = await start(cell, report);
  const before = await run.sample(CHECKED_SAMPLES);
  await timeSteps(stepper, { seconds: cell.seconds, webgpu: cell.options.backend === "webgpu" }, report);

  /** @type {Float32Array} */
  const after = await run.sample(CHECKED_SAMPLES);
  // An objective without a critic need not report a loss for one.
  const { critic_loss = 0, generator_loss } = await run.metrics();
  if (![critic_loss, generator_loss, ...after].every(Number.isFinite)) throw new Error("the run is no longer finite");
  if (after.every((value, i) => value === before[i])) throw new Error("the samples did not move");
  throwGpuErrors();
  run.destroy();
}

/**
 * @param {Setup & { seconds: number }} cell
 * @param {Report} report
 */
export async function profile(cell, report) {
  const { run, stepper } = await start(cell, report);
  await timeSteps(stepper, { seconds: cell.seconds / 4 }, report);
  report({ kernels: await run.profile() });
  throwGpuErrors();
  run.destroy();
}

/**
 * Trains until a score falls to a target, with the clock stopped for scoring. Then times the read-outs.
 * @param {Setup & { score: string, target: number, maxSteps: number }} cell
 * @param {Report} report
 */
export async function quality(cell, report) {
  const { run, stepper } = await start(cell, report);
  let trainingSeconds = 0;
  let reached = Number.POSITIVE_INFINITY;
  while (reached > cell.target && run.steps < cell.maxSteps) {
    trainingSeconds += await timeBlock(stepper, STEPS_BETWEEN_SCORES - (run.steps % STEPS_BETWEEN_SCORES));
    reached = (await run.metrics())[cell.score];
    report({ steps: run.steps, trainingSeconds, reached });
  }

  const file = await run.save();
  for (const [key, readOut] of Object.entries({
    sampleMs: () => run.sample(TIMED_SAMPLES),
    metricsMs: () => run.metrics(),
    saveMs: () => run.save(),
    loadMs: async () => (await run.constructor.load(file, cell.options)).destroy(),
  })) {
    const times = [];
    for (let i = 0; i < 5; i++) {
      await run.step(1); // so that nothing can be answered from a cache
      times.push(1000 * (await secondsOf(readOut)));
    }
    report({ [key]: median(times) });
  }
  throwGpuErrors();
  run.destroy();
  if (!(reached <= cell.target)) throw new Error(`${cell.score} ends at ${reached}, not ${cell.target} or less`);
}
