// A sweep as it stands in the form: text, which the engine checks.

import { planSweep } from "../../../pkg/extras.js";
import { type Experiment, resolve, settings, writeLink } from "../../../pkg/saddle.js";
import { formatSetting } from "../../common/format.ts";
import { shownPresets } from "../../state/catalogue.ts";
import { readFragment } from "../../state/link.ts";

export interface AxisDraft {
  /** Empty for an axis that is not in use. */
  setting: string;
  values: string;
}

export interface Draft {
  /** Empty when the base is `link`. */
  preset: string;
  link: string;
  /** Empty for the base's own. */
  steps: string;
  seeds: string;
  axes: AxisDraft[];
}

const NO_AXIS: AxisDraft = { setting: "", values: "" };

export const FIRST_DRAFT: Draft = {
  preset: "ring-fogan",
  link: "",
  steps: "500",
  seeds: "3",
  axes: [{ setting: "critic_optimizer.rate", values: "0.0001, 0.001, 0.01" }, NO_AXIS],
};

/** Of a link that compares several runs, the first. */
export function baseOf({ preset, link }: Draft): Experiment {
  if (preset) return resolve({ preset });
  const fragment = link.slice(link.indexOf("#") + 1).trim();
  if (!fragment.includes("=")) throw new Error("link: paste a link that was copied in the laboratory");
  return readFragment(fragment).experiments[0];
}

/** The settings worth offering for a base, each with a title and its value there. */
export function choicesFor(base: Experiment): { path: string; label: string; value: number }[] {
  const choices = settings(base).filter(({ path }) => path !== "seed");
  const [first] = base.generator;
  if (first.kind !== "wide") return choices;
  return [
    { path: "scaled_width", label: "Width, with sharpness and rate scaled", value: first.width },
    { path: "generator.0.width", label: "Width alone", value: first.width },
    { path: "generator.0.sharpness", label: "Activation's sharpness", value: first.sharpness },
    ...choices,
  ];
}

export function linkOf(draft: Draft): string {
  const query = new URLSearchParams({ seeds: draft.seeds.trim() });
  for (const { setting, values } of draft.axes) if (setting) query.append("vary", `${setting}:${values}`);
  if (draft.steps.trim()) query.set("steps", draft.steps.trim());
  return `${query}&${writeLink(baseOf(draft))}`;
}

export function draftOf(link: string): Draft {
  const { base, axes, seeds } = planSweep(link).sweep;
  const text = JSON.stringify(base);
  const preset = shownPresets().find(({ experiment }) => JSON.stringify({ ...experiment, steps: base.steps }) === text);
  const drafts = axes.map(({ setting, values }) => ({ setting, values: values.join(", ") }));
  return {
    preset: preset?.name ?? "",
    link: preset ? "" : `#${writeLink(base)}`,
    steps: formatSetting(base.steps),
    seeds: String(seeds),
    axes: [...drafts, NO_AXIS].slice(0, 2),
  };
}
