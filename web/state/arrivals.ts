// From a link, a run file or a stored run to the sitting that it opens.

import { trainedUrls } from "virtual:data-urls";
import { formatCount } from "../common/format.ts";
import { randomId } from "../common/random-id.ts";
import { rest } from "../common/rest.ts";
import { formatBytes } from "../common/units.ts";
import type { Autosave } from "./autosave.ts";
import type { Engine } from "./engine.ts";
import { type Linked, lastingFragment, type Setup } from "./link.ts";
import { newSitting, type Sitting, savedStep } from "./sitting.ts";
import type { View } from "./view.ts";

/** The most that one buffer holds in every browser. */
const MOST_FILE_BYTES = 2 ** 31 - 1;
/** Storage that does not answer must not keep the page from starting. */
const STORAGE_PATIENCE_MS = 3000;

export interface Arrival {
  sitting: Sitting;
  /** How its link enters the browser's history. By default the address stays as it is. */
  entry?: "push" | "replace";
  /** Whether someone else chose its size, so that it asks first if it is heavy. */
  vet?: boolean;
  /** Shown once it has opened, with an offer to start again from step 0. */
  hint?: string;
}

export interface Visit {
  /** The id that this entry of the history had. */
  id?: string;
  /** Whether the tab has just been opened. */
  isFirst: boolean;
  isBare: boolean;
}

/** A link goes on from where it was left, if that is known, and otherwise starts. */
export async function fromLink(linked: Linked, visit: Visit, autosave: Autosave, engine: Engine): Promise<Arrival> {
  const { isShipped, ...setup } = linked;
  const { trained } = setup;
  if (!setup.view.embed) {
    const resumed = await resume(setup, visit, autosave);
    if (resumed) return resumed;
  }
  if (!trained) return { sitting: newSitting(setup, true), vet: !isShipped };
  const response = await fetch(trainedUrls[trained]);
  if (!response.ok)
    throw new Error(`trained: ${trained} could not be loaded (${response.status} ${response.statusText})`);
  const { sitting } = await fromFile(await response.blob(), setup.view, engine);
  return { sitting: { ...sitting, setup: { ...sitting.setup, trained } } };
}

async function resume(setup: Setup, { id, isFirst, isBare }: Visit, autosave: Autosave): Promise<Arrival | undefined> {
  if (!id && !isFirst) return undefined;
  const listed = await Promise.race([autosave.list(), rest(STORAGE_PATIENCE_MS).then(() => [])]);
  // A new tab takes up what a closed one left: at the bare address its last runs, and at a link that link's.
  const link = id || isBare || listed.length === 0 ? undefined : lastingFragment(setup);
  const found = listed.find((run) => (id ? run.id === id : !run.isOpen && (isBare || run.link === link)));
  const sitting = found && (await autosave.read(found.id));
  if (!sitting) return undefined;
  const step = savedStep(sitting);
  const hint = isFirst && step > 0 ? `Resumed from step ${formatCount(step)}.` : undefined;
  if (!id) return { sitting, entry: "replace", vet: true, hint };
  return { sitting: { ...sitting, setup: { ...setup, experiments: sitting.setup.experiments } }, hint };
}

/** Paused, at the file's step. */
export async function fromFile(from: Blob, view: View, engine: Engine): Promise<Arrival> {
  if (from.size > MOST_FILE_BYTES) throw new Error(`run file: may be at most ${formatBytes(MOST_FILE_BYTES)}`);
  const { file, experiment, steps, data } = await engine.callLong(({ api }) => api.readRunFile(from));
  const sitting = newSitting({ experiments: [experiment], view }, false, {
    snapshot: [{ file, step: steps, seconds: 0 }],
    data: data && { id: randomId(), samples: data },
  });
  return { sitting, entry: "push", vet: true };
}

/** On the back end that this tab has chosen. */
export async function fromStore(id: string, { backend }: View, autosave: Autosave): Promise<Arrival> {
  const sitting = await autosave.read(id);
  if (!sitting) throw new Error("It is no longer in the browser's storage.");
  const setup = { ...sitting.setup, view: { ...sitting.setup.view, backend } };
  return { sitting: { ...sitting, setup, playing: false }, entry: "push" };
}
