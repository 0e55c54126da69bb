import type { Cost } from "../../pkg/saddle.js";
import type { Arrival } from "./arrivals.ts";
import type { NamedData } from "./catalogue.ts";
import type { Engine } from "./engine.ts";
import { unmetNeed } from "./own-data.ts";

/** Past either, a phone runs short of memory or a CPU takes about a second a step. */
const HEAVY = { bytes: 256e6, flops: 2e10 };

/** What the user has to give or agree to before some runs start. */
export interface Question {
  arrival: Arrival;
  /** Of one step of all the runs. */
  cost: Pick<Cost, "bytes" | "flops">;
  needed?: NamedData;
}

export function mayAsk({ sitting, vet }: Arrival): boolean {
  return vet || unmetNeed(sitting.setup.experiments, sitting.data?.samples) !== undefined;
}

export async function questionFor(arrival: Arrival, engine: Engine): Promise<Question | undefined> {
  const { setup, data } = arrival.sitting;
  const costs = await engine.callLong(({ api }) => api.estimate(setup.experiments));
  const total = (key: "bytes" | "flops"): number => costs.reduce((sum, cost) => sum + cost[key], 0);
  const cost = { bytes: total("bytes"), flops: total("flops") };
  const needed = unmetNeed(setup.experiments, data?.samples);
  return needed || cost.bytes > HEAVY.bytes || cost.flops > HEAVY.flops ? { arrival, cost, needed } : undefined;
}
