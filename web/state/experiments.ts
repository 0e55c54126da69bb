// Reading and changing experiments by the paths of their settings.

import { type Edit, type Experiment, type Setting, settings } from "../../pkg/saddle.js";
import { formatSetting } from "../common/format.ts";
import { dataName, dataTitle, OBJECTIVE_TITLES } from "./catalogue.ts";

export type Net = "generator" | "critic";

export function withValue(experiment: Experiment, path: string, value: unknown): Experiment {
  const copy = structuredClone(experiment);
  const keys = path.split(".");
  const last = keys.pop() as string;
  type Tree = Record<string, unknown>;
  keys.reduce((tree, key) => tree[key] as Tree, copy as unknown as Tree)[last] = value;
  return copy;
}

/** The edits of rates and weights. The others record single updates of one net. */
export function settingEdits({ edits }: Experiment): Edit[] {
  return edits.filter(({ setting }) => setting !== "critic_steps");
}

/** The experiment with the values in force at `step`, and no edits. */
export function asOfStep(experiment: Experiment, step: number): Experiment {
  return settingEdits(experiment)
    .filter((edit) => edit.step <= step)
    .reduce<Experiment>((sofar, { setting, value }) => withValue(sofar, setting, value), { ...experiment, edits: [] });
}

export function describeEdit({ setting, value }: Edit, known: Setting[]): string {
  const label = known.find(({ path }) => path === setting)?.label ?? setting;
  return `${label} = ${formatSetting(value)}`;
}

export const runLetter = (index: number): string => "ABCD"[index];

/** Each run's objective, with what sets it apart from the others. */
export function runTitles(experiments: Experiment[]): string[] {
  const mixedData = new Set(experiments.map(({ data }) => dataName(data))).size > 1;
  const values = experiments.map((experiment) => settings(experiment));
  return experiments.map((experiment, index) => {
    const { objective } = experiment;
    const rivals = values.filter((_, other) => experiments[other].objective.kind === objective.kind).flat();
    const differences = values[index]
      .filter(({ path, value }) => rivals.some((rival) => rival.path === path && rival.value !== value))
      .slice(0, 2)
      .map(({ symbol, label, value }) => `${symbol || label} = ${formatSetting(value)}`);
    return [OBJECTIVE_TITLES[objective.kind], ...(mixedData ? [dataTitle(experiment)] : []), ...differences].join(", ");
  });
}
