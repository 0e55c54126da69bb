// What the page asks of a session, and what the session tells it.

import type { Experiment } from "../../pkg/saddle.js";
import type { Backend, OwnData, RunHistory } from "../lib/trainer.ts";
import type { Controls, Report, RunInfo } from "./protocol.ts";

/** A run file without the user's data, which is kept apart. */
export interface SavedRun {
  file: Uint8Array;
  step: number;
  /** Time spent on this run's steps. */
  seconds: number;
  /** Added by the page, as a run file has none. */
  diagnostics?: RunHistory["scores"];
}

/** One place for each run. A run with none starts from step 0. */
export type Snapshot = (SavedRun | undefined)[];

export interface Plan {
  /** Comes back in the news that these runs have opened. */
  ticket: number;
  experiments: Experiment[];
  snapshot: Snapshot;
  data?: OwnData;
  backend: Backend;
  controls: Controls;
  play: boolean;
}

export interface OpenedRun {
  info: RunInfo;
  step: number;
  seconds: number;
  /** Its curves up to `step`. */
  past: RunHistory;
  /** Of one step. */
  flops: number;
}

export interface Progress {
  loaded: number;
  total: number;
}

/** News comes in order, so all that is said of the old runs comes before `opened`. */
export type News =
  | { kind: "loading"; progress: Progress }
  | { kind: "opened"; ticket: number; runs: OpenedRun[] }
  | { kind: "report"; report: Report }
  /** A run that has failed has no place in it. */
  | { kind: "snapshot"; snapshot: Snapshot }
  | { kind: "unsaved"; reason: string }
  | { kind: "lost"; reason: string };

export function isOwn(data: Experiment["data"]): boolean {
  return typeof data === "object" && ("own" in data || "text" in data);
}

export function errorName(thrown: unknown): string | undefined {
  return thrown instanceof Error ? thrown.name : undefined;
}

/** After a panic the wasm's memory cannot be trusted, so the whole worker has to go. */
export function isPanic(thrown: unknown): boolean {
  return errorName(thrown) === "RuntimeError";
}
