// The guided lessons. web/tools/lessons.check.ts checks each one's claim on three seeds.

import type { Request } from "../lib/trainer.ts";
import { LESSON_SETUPS, POINTS } from "./lesson-setups.ts";
import type { LayerName } from "./view.ts";

export interface Lesson {
  title: string;
  /** What the runs will show by their last step. */
  claim: string;
  runs: Request[];
  pages: { text: string; layers: LayerName[] }[];
}

export const LESSONS: Record<string, Lesson> = {
  learning: {
    title: "How a GAN learns",
    claim: "Guided only by a critic, the generator finds all 8 modes of the ring.",
    runs: LESSON_SETUPS.learning.runs,
    pages: [
      {
        text: "Blue points are the real data. Orange points come from the generator, a small net that turns noise into points and never sees the data.",
        layers: LESSON_SETUPS.learning.layers,
      },
      {
        text: "A second net, the critic, learns to score real points high and generated points low. The shading is its score.",
        layers: [...POINTS, "critic"],
      },
      {
        text: "The generator moves each of its points uphill on that score, along the arrows. Press Reset, then Slow motion, to follow one step.",
        layers: [...POINTS, "critic", "arrows"],
      },
      {
        text: "The generator is continuous, so it folds its sheet of noise over the modes. The stray points between modes are where the sheet stretches.",
        layers: [...POINTS, "mesh"],
      },
    ],
  },
  collapse: {
    title: "Mode collapse",
    claim: "The non-saturating GAN ends with fewer of the 25 modes than WGAN-GP.",
    runs: LESSON_SETUPS.collapse.runs,
    pages: [
      {
        text: "Both runs have the same nets, seed and data: 25 Gaussians. Only the loss differs. Watch the curve of modes found.",
        layers: LESSON_SETUPS.collapse.layers,
      },
      {
        text: "A generator is rewarded for samples that look real, and nothing in its loss counts the modes it misses. Run A settles on some and leaves the rest.",
        layers: [...POINTS, "density"],
      },
      {
        text: "A's critic knows which modes are missing, but its gradient at the samples does not lead there. B's critic is kept smooth, so its slopes reach further.",
        layers: [...POINTS, "critic", "arrows"],
      },
    ],
  },
  penalty: {
    title: "Why a gradient penalty",
    claim: "Without the penalty the critic grows until it overflows. With it, the same run finds all 8 modes.",
    runs: LESSON_SETUPS.penalty.runs,
    pages: [
      {
        text: "A Wasserstein critic widens the gap between its scores of real and generated points. Nothing limits run A's, so it gains by getting ever steeper, and soon overflows.",
        layers: LESSON_SETUPS.penalty.layers,
      },
      {
        text: "Run B pays λ(|∇f| − 1)² for any slope but 1. Its best critic is then finite, and its loss measures a distance to the data. Compare the numbers on the two legends.",
        layers: [...POINTS, "critic", "arrows"],
      },
      {
        text: "These critics use plain SGD. Adam caps each update and so hides the fault: choose it for A's critic, under Settings and Networks, and A survives while its loss runs away.",
        layers: [...POINTS, "critic"],
      },
    ],
  },
  "first-order": {
    title: "What First Order changes",
    claim: "With the penalty, the critic's slope misses its target by less than half as much.",
    runs: LESSON_SETUPS["first-order"].runs,
    pages: [
      {
        text: "The generator feels only the critic's slope at its own samples. Run A's loss pins the critic's values there, and leaves that slope free.",
        layers: LESSON_SETUPS["first-order"].layers,
      },
      {
        text: "WGAN-GP would ask for slope 1 everywhere. First Order, run B, asks for the slope that the optimal critic would have. See the curve of slope and target.",
        layers: [...POINTS, "critic", "arrows"],
      },
      {
        text: "The penalty changes the direction of each update, not the goal. Do not expect a much better fit on a ring: compare the two curves of total variation.",
        layers: POINTS,
      },
    ],
  },
  oracle: {
    title: "What an optimal critic buys",
    claim: "In as many steps, the oracle's run reaches under half the total variation of the learned critic's.",
    runs: LESSON_SETUPS.oracle.runs,
    pages: [
      {
        text: "Run A's critic is a net that chases the generator. Run B's is solved for at every step, on a grid, by an oracle.",
        layers: LESSON_SETUPS.oracle.layers,
      },
      {
        text: "With an optimal critic there is no game left: the generator, here one wide layer, simply descends one function Φ. The oracle's gap bounds how far from optimal it is.",
        layers: [...POINTS, "critic", "arrows"],
      },
      {
        text: "The price: a grid works in one or two dimensions only, and a step costs more. Plot the curves against seconds to see how much.",
        layers: [...POINTS, "density"],
      },
    ],
  },
};
