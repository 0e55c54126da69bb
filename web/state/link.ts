// The fragment of the page's address. The experiment's own keys are read and written by the engine.

import { trainedUrls } from "virtual:data-urls";
import { type Experiment, readLink, resolve, writeLink } from "../../pkg/saddle.js";
import { DEFAULT_PRESET, presetOf } from "./catalogue.ts";
import { LESSON_SETUPS } from "./lesson-setups.ts";
import { BACKENDS, DEFAULT_VIEW, LAYERS, PANELS, type View } from "./view.ts";

export const MOST_RUNS = 4;

export interface Setup {
  experiments: Experiment[];
  view: View;
  /** The preset whose trained run these go on from. */
  trained?: string;
}

const READERS: { [Key in keyof View]-?: (text: string) => View[Key] } = {
  backend: (text) => oneOf("backend", BACKENDS, text),
  speed: readSpeed,
  stop: (text) => wholeNumber("stop", text),
  layers: (text) => someOf("layers", LAYERS, text),
  lesson: (text) => oneOf("lesson", LESSON_SETUPS, text),
  embed: (text) => someOf("embed", PANELS, text || "samples,controls"),
};

const VIEW_KEYS = Object.keys(READERS) as (keyof View)[];

/** The step at which play pauses. */
export function stopOf({ experiments, view }: Setup): number {
  return view.stop ?? Math.max(...experiments.map(({ steps }) => steps));
}

/** What a link asks for. */
export interface Linked extends Setup {
  /** Whether its runs are presets or a lesson as they ship, so that their cost holds no surprise. */
  isShipped: boolean;
}

export function readFragment(fragment: string): Setup {
  const { experiments, view } = readLinked(fragment);
  return { experiments, view };
}

export function readLinked(fragment: string): Linked {
  const query = new URLSearchParams(fragment);
  const chosen: Partial<View> = {};
  for (const key of VIEW_KEYS) {
    const text = query.get(key);
    if (text !== null) Object.assign(chosen, { [key]: READERS[key](text) });
    query.delete(key);
  }
  const others = query.getAll("with");
  query.delete("with");
  if (others.length >= MOST_RUNS) throw new Error(`with: at most ${MOST_RUNS} runs can be compared`);

  const lesson = chosen.lesson ? LESSON_SETUPS[chosen.lesson] : undefined;
  const view = { ...DEFAULT_VIEW, ...(lesson && { layers: lesson.layers }), ...chosen };
  const trained = query.get("trained");
  if (trained !== null) {
    oneOf("trained", trainedUrls, trained);
    const other = others.length > 0 ? "with" : [...query.keys()].find((key) => key !== "trained");
    if (other) throw new Error(`${other}: cannot be set for a trained run`);
    return { view, experiments: [resolve({ preset: trained })], trained, isShipped: true };
  }

  const isShipped = others.length === 0 && [...query.keys()].every((key) => key === "preset" || key === "seed");
  const named = query.has("preset") || query.has("run");
  if (!named) query.set("preset", DEFAULT_PRESET);
  const first = readLink(query.toString());
  const requests = lesson && !named ? lesson.runs : [first, ...others.map((other) => readLink(other))];
  return { view, isShipped, experiments: requests.map((request) => resolve({ ...request, seed: first.seed })) };
}

/** For the address bar: presets and lessons by name. */
export function readableFragment(setup: Setup): string {
  const { experiments, view } = setup;
  const { seed } = experiments[0];
  const lessonRuns = view.lesson && LESSON_SETUPS[view.lesson].runs.map((request) => resolve({ ...request, seed }));
  if (JSON.stringify(lessonRuns) === JSON.stringify(experiments)) return [...viewParts(view), `seed=${seed}`].join("&");
  return join(setup, (experiment) => {
    const preset = presetOf(experiment);
    return preset ? `preset=${preset.name}&seed=${seed}` : writeLink(experiment);
  });
}

/** For sharing: whole experiments, which keep their meaning when a preset is retuned. */
export function lastingFragment(setup: Setup): string {
  return join(setup, writeLink);
}

export function lastingLink(setup: Setup): string {
  return new URL(`#${lastingFragment(setup)}`, location.href).href;
}

/** A trained run goes by its name until it is edited, so that its link does not start it from step 0. */
function join({ experiments, view, trained }: Setup, write: (experiment: Experiment) => string): string {
  const [first, ...others] = experiments;
  const head = trained && first.edits.length === 0 ? `trained=${trained}` : write(first);
  return [head, ...others.map((other) => `with=${encodeURIComponent(write(other))}`), ...viewParts(view)].join("&");
}

function viewParts(view: View): string[] {
  const usual = view.lesson ? { ...DEFAULT_VIEW, layers: LESSON_SETUPS[view.lesson].layers } : DEFAULT_VIEW;
  return VIEW_KEYS.filter((key) => String(view[key]) !== String(usual[key])).map((key) => `${key}=${view[key]}`);
}

function oneOf<Name extends string>(key: string, choices: Record<Name, unknown>, text: string): Name {
  if (Object.hasOwn(choices, text)) return text as Name;
  throw new Error(`${key}: "${text}" is not one of ${Object.keys(choices).join(", ")}`);
}

function someOf<Name extends string>(key: string, choices: Record<Name, unknown>, text: string): Name[] {
  return text === "" ? [] : text.split(",").map((name) => oneOf(key, choices, name));
}

export function readSpeed(text: string): View["speed"] {
  return text === "max" || text === "ease" ? text : wholeNumber("speed", text);
}

export function wholeNumber(key: string, text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new Error(`${key}: must be a whole number from 1 to 999999999, not "${text}"`);
}
