// Whole run files, with the user's data, of the runs on show and of stored ones.

import type { Experiment } from "../../pkg/saddle.js";
import { isOwn } from "../worker/messages.ts";
import { dataName } from "./catalogue.ts";
import type { Lab } from "./lab.ts";
import type { Sitting } from "./sitting.ts";

export interface RunFile {
  file: Blob;
  /** Its name, without the extension. */
  stem: string;
}

const stemOf = ({ data, objective }: Experiment, step: number): string =>
  `saddle-${dataName(data)}-${objective.kind.replaceAll("_", "-")}-${step}`;

/** A run that has failed gives its last good state. */
export async function liveFile(lab: Lab, index: number): Promise<RunFile> {
  const { runs } = lab;
  if (!runs) throw new Error("there is no run yet");
  const saved = await lab.engine.callLong(({ session }) => session.save(index));
  if (saved) return { file: saved.file, stem: stemOf(runs.sitting.setup.experiments[index], saved.step) };
  const file = await storedFile(lab, { ...runs.sitting, snapshot: runs.lastGood }, index);
  if (!file) throw new Error("this run stopped before any state of it was kept");
  return file;
}

export async function storedFile(
  lab: Lab,
  { setup, snapshot, data }: Sitting,
  index: number,
): Promise<RunFile | undefined> {
  const [saved, experiment] = [snapshot[index], setup.experiments[index]];
  if (!saved) return undefined;
  const samples = isOwn(experiment.data) ? data?.samples : undefined;
  const file = samples
    ? await lab.engine.callLong(({ api }) => api.withData(saved.file, samples))
    : new Blob([saved.file as BlobPart]);
  return { file, stem: stemOf(experiment, saved.step) };
}
