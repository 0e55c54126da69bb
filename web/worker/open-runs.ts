import { bundledFile } from "../../pkg/saddle.js";
import { Trainer } from "../lib/trainer.ts";
import { isOwn, type Plan, type Progress } from "./messages.ts";
import { WatchedRun } from "./watched-run.ts";

/** Starts every run of a plan, from its place in the snapshot if it has one, or else none of them. */
export async function openRuns(plan: Plan, onProgress: (progress: Progress) => void): Promise<WatchedRun[]> {
  const trainers: Trainer[] = [];
  try {
    for (const [index, experiment] of plan.experiments.entries()) {
      const options = {
        backend: plan.backend,
        data: isOwn(experiment.data) ? plan.data : undefined,
        onProgress: (loaded: number, total: number) => onProgress({ loaded, total }),
      };
      if (bundledFile(experiment)) options.onProgress(0, 0);
      const saved = plan.snapshot[index];
      trainers.push(await (saved ? Trainer.load(saved.file, options) : Trainer.create(experiment, options)));
    }
    return await Promise.all(trainers.map((trainer) => WatchedRun.watch(trainer)));
  } catch (error) {
    for (const trainer of trainers) trainer.destroy();
    throw error;
  }
}
