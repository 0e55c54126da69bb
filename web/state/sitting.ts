import { randomId } from "../common/random-id.ts";
import type { OwnData } from "../lib/trainer.ts";
import type { Snapshot } from "../worker/messages.ts";
import type { Setup } from "./link.ts";

/** The user's data, with the id under which it is stored once for all its runs. */
export interface KeptData {
  id: string;
  samples: OwnData;
}

/** The runs that were started together, from then on: through pauses, crashes and reloads, up to a restart. */
export interface Sitting {
  id: string;
  setup: Setup;
  data?: KeptData;
  /** The latest. It is replaced, never changed. */
  snapshot: Snapshot;
  playing: boolean;
  /** Seconds that the runs were on show, up to their latest snapshot. */
  spent: number;
  /** The time of the stored record that it was read from, or last wrote. */
  storedAt?: number;
}

export function newSitting({ experiments, view }: Setup, playing: boolean, more: Partial<Sitting> = {}): Sitting {
  return { id: randomId(), setup: { experiments, view }, snapshot: [], playing, spent: 0, ...more };
}

export function savedStep({ snapshot }: Sitting): number {
  return Math.max(0, ...snapshot.map((saved) => saved?.step ?? 0));
}
