// The claims of Seward et al., First Order Generative Adversarial Networks.

import { readLink } from "../../pkg/saddle.js";
import { formatValue } from "../common/format.ts";
import { type Claim, compute, every, watch } from "./claim.ts";
import { dashed, ends, list, solid, span } from "./figures.ts";
import { inTurn } from "./job.ts";

const fixedPoint: Claim = {
  id: "fixed-point",
  source: "Lemma 3",
  title: "The optimal critic is a fixed point",
  statement:
    "The map T that solves the optimality conditions at each point, given the critic's values on the other cloud, has a fixed point. That is the optimal critic of τ_P.",
  method:
    "Between two Gaussian samples of 128 points (σ = 0.5, λ = 1), iterate T from f = 0: alone, with the paper's rescaling S, and updating the real points before the generated ones, as Saddle does.",
  verdict: "Holds",
  finding:
    "With S the iteration settles, and Eq. 15 is the gradient of its result. S is needed: T alone swings back and forth without settling. Updating one cloud after the other needs no S, and about half the sweeps.",
  async measure(bench) {
    const c = await compute("fixed-point", bench);
    const changes = (label: string, colour: "run-0" | "run-1" | "run-2", values: number[]) =>
      solid(label, colour, every(1, values.length), values);
    const settled = c.plain_sweeps.filter(Number.isFinite).length;
    return {
      charts: [
        {
          title: "Largest change in a sweep, by sweep (centres 1 apart)",
          xName: "sweep",
          logY: true,
          lines: [
            changes("T alone", "run-0", c.plain),
            changes("T with S", "run-1", c.rescaled),
            changes("in turn", "run-2", c.alternating),
          ],
        },
        {
          title: "Sweeps to reach 1e-6, by distance between centres",
          xName: "distance",
          lines: [
            solid("T with S", "run-1", c.shift, c.rescaled_sweeps),
            solid("in turn", "run-2", c.shift, c.alternating_sweeps),
          ],
        },
      ],
      facts: [
        ["Distances at which T alone settles", `${settled} of ${c.shift.length}`],
        ["Largest error in Eq. 7 and 8", formatValue(Math.max(...c.residual))],
        ["Largest error of Eq. 15", formatValue(Math.max(...c.gradient_error))],
      ],
    };
  },
};

const equivalence: Claim = {
  id: "equivalence",
  source: "Lemma 4",
  title: "τ_P is equivalent to the Wasserstein distance",
  statement:
    "One goes to zero exactly when the other does, because no optimal critic rises faster than 1/2λ between a real and a generated point.",
  method:
    "Compute both exactly between two Gaussian samples (σ = 0.5, λ = 1): τ_P by the fixed point, and the Wasserstein distance W by the best pairing. First move 256 points a side apart; then let two samples of one Gaussian grow.",
  verdict: "Fails",
  finding:
    "Far apart, τ_P is W/4λ. But as two samples of one distribution grow, W falls and τ_P stays near 0.16. A critic with one value on the real points and another on the generated ones already scores 0.14, and the optimal one breaks the proof's bound up to 94 times over. This is a test on finite samples; it leaves open what holds between densities.",
  duration: "a few seconds",
  async measure(bench) {
    const c = await compute("equivalence", bench);
    return {
      charts: [
        {
          title: "Two Gaussians, by distance between centres",
          xName: "distance",
          lines: [solid("τ_P", "run-0", c.shift, c.divergence), solid("W/4λ", "run-1", c.shift, c.wasserstein)],
        },
        {
          title: "Two samples of one Gaussian, by their size",
          xName: "size",
          logX: true,
          lines: [
            solid("τ_P", "run-0", c.size, c.equal_divergence),
            solid("W/4λ", "run-1", c.size, c.equal_wasserstein),
            solid("two-valued critic", "run-2", c.size, c.two_level),
          ],
        },
      ],
      facts: [
        [`Steepest pair over the bound, at distances ${list(c.shift)}`, list(c.excess)],
        [`τ_P at sizes ${ends(c.size)}`, ends(c.equal_divergence)],
        [`W/4λ at sizes ${ends(c.size)}`, ends(c.equal_wasserstein)],
      ],
    };
  },
};

const CRITIC_STEPS = 1000;
const STRIDE = 100;

/** The generator stops at one step, from which the critic goes on with the given μ. */
function frozenAt(step: number, mu: number) {
  const edits = [
    { step, setting: "generator_optimizer.rate", value: 0 },
    { step, setting: "objective.mu", value: mu },
  ];
  return readLink(`preset=ring-fogan&steps=${step + CRITIC_STEPS}&edits=${JSON.stringify(edits)}`);
}

const freePenalty: Claim = {
  id: "free-penalty",
  source: "Lemma 5",
  title: "The gradient penalty costs nothing",
  statement:
    "Some optimal critic of τ_P has exactly the slope that the penalty G asks for, so adding the penalty leaves the divergence as it was.",
  method:
    "For the exact critic this is Eq. 15, which the experiment on Lemma 3 checks. For learned ones, freeze a generator on the ring and train a critic for 1,000 steps with the penalty (τ_F) and without (τ_P). Do so with an untrained generator, clear of the data, and with one that has had 500 steps.",
  verdict: "Holds in part",
  finding:
    "It holds for the exact critic, but not for learned ones. Clear of the data, the penalized critic comes within 1% of the plain one's score, and then slips to 0.92 of it. With overlap it scores only a fifth: the penalty flattens it. A network's score is only a lower bound, so this limits what the lemma says about training and does not refute it.",
  duration: "about a minute",
  async measure(bench) {
    const cases = [
      ["Clear of the data", 0],
      ["Overlapping the data", 500],
    ] as const;
    const x = every(STRIDE, CRITIC_STEPS);
    const results = await inTurn(bench, [...cases], async ([name, step], bench) => {
      const [plain, penalized] = await inTurn(bench, [0, 1], async (mu, bench) => {
        const { looks } = await watch(frozenAt(step, mu), every(STRIDE, step + CRITIC_STEPS), bench);
        const frozen = looks.slice(step / STRIDE);
        return { scores: frozen.map((look) => -look.critic_loss), last: frozen[frozen.length - 1] };
      });
      return { name, plain, penalized };
    });
    return {
      charts: results.map(({ name, plain, penalized }) => ({
        title: `${name}: the critic's score, by step`,
        xName: "step",
        lines: [solid("τ_P", "run-1", x, plain.scores), solid("τ_F", "run-0", x, penalized.scores)],
      })),
      facts: results.flatMap(({ name, plain, penalized }): [string, string][] => [
        [`${name}: τ_F over τ_P at the end`, formatValue(penalized.last.critic_loss / plain.last.critic_loss)],
        [`${name}: best τ_F over best τ_P`, formatValue(Math.max(...penalized.scores) / Math.max(...plain.scores))],
        [`${name}: slope and its target, with G`, list([penalized.last.slope, penalized.last.target_slope])],
        [`${name}: slope and its target, without G`, list([plain.last.slope, plain.last.target_slope])],
      ]),
    };
  },
};

const updateDirection: Claim = {
  id: "update-direction",
  source: "Lemma 7",
  title: "The update follows the divergence's gradient",
  statement:
    "Moving the generated points up the optimal critic is, up to a factor of ½, steepest descent on the divergence itself.",
  method:
    "Between two Gaussian samples of 64 points (σ = 0.5, λ = 1), compare the exact gradient with the update. The parameters are the generated points themselves, or the six of an affine generator. Medians of 15 seeds.",
  verdict: "Holds in part",
  finding:
    "Once the clouds are apart the two agree to four digits. Where they overlap, which is where training ends up, the direction is still good (cosine 0.96 or more), but the gradient is between 0.79 and 1.11 times as long as the update.",
  async measure(bench) {
    const c = await compute("update-direction", bench);
    const chart = (title: string, free: number[], affine: number[]) => ({
      title,
      xName: "distance",
      lines: [solid("free points", "run-0", c.shift, free), solid("affine generator", "run-1", c.shift, affine)],
    });
    return {
      charts: [
        chart("Cosine, by distance between centres", c.free_cosine, c.affine_cosine),
        chart("Gradient's length over update's, by distance", c.free_ratio, c.affine_ratio),
      ],
      facts: [
        ["Cosine", span([...c.free_cosine, ...c.affine_cosine])],
        ["Ratio of lengths", span([...c.free_ratio, ...c.affine_ratio])],
      ],
    };
  },
};

const counterexample: Claim = {
  id: "counterexample",
  source: "Lemma 8",
  title: "WGAN-GP's update is no fixed multiple of its gradient",
  statement:
    "With real data at 0 and generated data uniform on [0, θ], no one constant turns WGAN-GP's update into the gradient of its divergence τ_I for every θ.",
  method:
    "Solve both optimal critics on 100 cells at λ = 1, and draw them over the closed forms (dashed). Then differentiate each divergence in θ, and divide by its update.",
  verdict: "Holds once corrected",
  finding:
    "The conclusion stands: WGAN-GP's ratio drifts from 0.95 to 0.77, while τ_P's is ½ throughout. But the proof's critic, a straight line of slope 1 + θ/2, is not the optimal one. That is curved, with slope 1 + (θ − x) / (2λ ln(θ/x)).",
  async measure(bench) {
    const c = await compute("counterexample", bench);
    return {
      charts: [
        {
          title: "The optimal critic's slope −f′ at θ = 2, by x",
          xName: "x",
          lines: [
            solid("WGAN-GP", "run-0", c.x, c.wgan_gp_slope),
            solid("τ_P", "run-1", c.x, c.penalized_slope),
            dashed("corrected", "ink", c.x, c.wgan_gp_slope_formula),
            dashed("as printed", "run-3", c.x, c.wgan_gp_slope_printed),
            dashed("1/2λ", "ink", c.x, c.penalized_slope_formula),
          ],
        },
        {
          title: "Gradient over update, by θ",
          xName: "θ",
          lines: [
            solid("WGAN-GP", "run-0", c.theta, c.wgan_gp_ratio),
            solid("τ_P", "run-1", c.theta, c.penalized_ratio),
            dashed("corrected", "ink", c.theta, c.wgan_gp_ratio_formula),
          ],
        },
      ],
      facts: [
        [`WGAN-GP's ratio at θ = ${ends(c.theta)}`, ends(c.wgan_gp_ratio)],
        ["τ_P's ratio", span(c.penalized_ratio)],
      ],
    };
  },
};

export const FOGAN_CLAIMS = [fixedPoint, equivalence, freePenalty, updateDirection, counterexample];
