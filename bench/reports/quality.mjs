// Time until the samples are good, and the time of sampling, scoring, saving and loading.

import { printDevices, runSaddle, startTable, status } from "./common.mjs";

/** @import { Result, Settings } from "./common.mjs" */

const GOALS = [
  { preset: "ring-fogan", score: "tv", target: 0.4, maxSteps: 4000 },
  { preset: "ring-ipm", score: "tv", target: 0.12, maxSteps: 6000 },
  { preset: "fashion-fogan", score: "frechet", target: 4, maxSteps: 2000 },
  { preset: "words-fogan", score: "jsd_3", target: 0.38, maxSteps: 6000 },
];

/** @param {Settings} settings */
export async function quality(settings) {
  const printRow = startTable(settings, [
    ["preset", -13, (row) => row.preset],
    ["contender", -13, (row) => row.name],
    ["score", -7, (row) => row.score],
    ["target", 6, (row) => row.target],
    ["reached", 7, (row) => row.reached],
    ["steps", 5, (row) => row.steps],
    ["seconds", 7, (row) => row.firstStepMs / 1000 + row.trainingSeconds],
    ["first ms", 8, (row) => row.firstStepMs],
    ["dispatches", 10, (row) => row.cost?.dispatches],
    ["sample ms", 9, (row) => row.sampleMs],
    ["metrics ms", 10, (row) => row.metricsMs],
    ["save ms", 7, (row) => row.saveMs],
    ["load ms", 7, (row) => row.loadMs],
    ["check", 0, status],
  ]);
  /** @type {Result[]} */
  const results = [];
  for (const { preset, ...goal } of GOALS) {
    for (const backend of settings.backends) {
      const input = { experiment: { preset }, ...goal };
      const result = { preset, ...goal, ...(await runSaddle("quality", backend, input, settings)) };
      results.push(result);
      printRow(result);
    }
  }
  printDevices(settings, results);
  return results;
}
