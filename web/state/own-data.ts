// Experiments on the user's data, which they name and do not hold.

import { type Experiment, resolve } from "../../pkg/saddle.js";
import type { OwnData } from "../lib/trainer.ts";
import { isOwn } from "../worker/messages.ts";
import { type NamedData, shownPresets } from "./catalogue.ts";

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** What an experiment on these samples says of them. */
export function nameData({ shape, alphabet, source }: OwnData): NamedData {
  if (alphabet === undefined) return { data: { own: shape.slice(1) }, source };
  return { data: { text: { length: shape[1], symbols: [...alphabet].length } }, source };
}

export function hasShapeOf({ data }: NamedData, samples: OwnData): boolean {
  return same(data, nameData(samples).data);
}

/** The first of the experiments that needs other data than this. */
export function unmetNeed(experiments: Experiment[], samples: OwnData | undefined): NamedData | undefined {
  const isMet = (need: NamedData): boolean => !!samples && hasShapeOf(need, samples) && need.source === samples.source;
  return experiments.find((experiment) => isOwn(experiment.data) && !isMet(experiment));
}

export function describeData({ data }: NamedData): string {
  if (typeof data === "object" && "text" in data) return `lines of up to ${data.text.length} characters`;
  const [height, width, channels] = typeof data === "object" && "own" in data ? data.own : [];
  if (width === undefined) return height === 1 ? "one column of numbers" : `${height} columns of numbers`;
  return `${width}×${height} ${channels === 1 ? "grey" : "colour"} images`;
}

/** The experiment on these samples. If their shape is another, a preset's generator adapts and any other cannot. */
export function onData(experiment: Experiment, samples: OwnData): Experiment {
  if (!isOwn(experiment.data)) return experiment;
  const given = nameData(samples);
  if (hasShapeOf(experiment, samples)) return resolve({ ...experiment, ...given });
  const preset = shownPresets().find(
    ({ experiment: shipped }) => same(shipped.generator, experiment.generator) && same(shipped.data, experiment.data),
  );
  const adapted = preset && resolve({ preset: preset.name, ...given });
  // For another kind of data `resolve` takes other nets altogether, which would not be the run that was asked for.
  if (!adapted || !same(adapted.critic, preset.experiment.critic)) {
    const [wanted, got] = [experiment, given].map((named) => describeData(named) + alphabetOf(named));
    throw new Error(`data: this run needs ${wanted}, not ${got}`);
  }
  return resolve({ ...experiment, ...given, generator: adapted.generator });
}

const alphabetOf = ({ data }: NamedData): string =>
  typeof data === "object" && "text" in data ? ` from an alphabet of ${data.text.symbols}` : "";
