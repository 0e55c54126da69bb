import type { OwnData } from "../../lib/trainer.ts";
import { type NamedData, recipe } from "../../state/catalogue.ts";
import type { Lab } from "../../state/lab.ts";

/** Restarts every run on this data, each with the recipe tuned for it and the run's objective. */
export function changeData(lab: Lab, named: NamedData, samples?: OwnData): void {
  const experiments = lab.experiments.map(({ objective, seed }) => recipe(named, [objective.kind, "fogan"], seed));
  lab.restart(experiments, { lesson: undefined }, samples);
}
