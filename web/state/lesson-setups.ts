// What a link to a lesson starts. Its words are in lessons.ts, which is fetched only when they are shown.

import type { Request } from "../lib/trainer.ts";
import type { LayerName } from "./view.ts";

export const POINTS: LayerName[] = ["real", "generated"];

export const LESSON_SETUPS: Record<string, { runs: Request[]; layers: LayerName[] }> = {
  learning: {
    runs: [{ preset: "ring-fogan", steps: 2000 }],
    layers: POINTS,
  },
  collapse: {
    runs: [
      { preset: "grid-non-saturating", steps: 3000 },
      { preset: "grid-wgan-gp", steps: 3000 },
    ],
    layers: POINTS,
  },
  penalty: {
    runs: [0, 0.1].map((lambda) => ({
      preset: "ring-wgan-gp",
      steps: 1000,
      batch: 128,
      critic_steps: 5,
      critic_optimizer: { kind: "sgd", rate: 0.02 },
      objective: { kind: "wgan_gp", lambda },
    })),
    layers: [...POINTS, "critic"],
  },
  "first-order": {
    runs: [0, 1].map((mu) => ({
      preset: "ring-fogan",
      steps: 1500,
      objective: { kind: "fogan", lambda: 1, mu, stretch: 0.01, guard: 0.001 },
    })),
    layers: [...POINTS, "critic", "arrows"],
  },
  oracle: {
    runs: [
      { preset: "ring-wgan-gp", steps: 1500 },
      { preset: "ring-ipm", steps: 1500 },
    ],
    layers: [...POINTS, "critic"],
  },
};
