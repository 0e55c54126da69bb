// The claims of Provable Convergence and Global Optimality of Generative Adversarial Network.

import { runningMean } from "../../pkg/extras.js";
import { readLink } from "../../pkg/saddle.js";
import { formatValue } from "../common/format.ts";
import { runColour } from "../ui/theme.ts";
import { type Claim, compute, every, sweep, watch } from "./claim.ts";
import { dashed, list, solid, span } from "./figures.ts";
import { inTurn } from "./job.ts";
import { divergedFacts, rangeSeries, spreadOf } from "./sweep/series.ts";

/** The paper's algorithm as it stands: plain SGD at one rate, with no average. */
const PLAIN = "preset=ring-ipm-plain";

/** Every step at first, when the gradient changes fastest, and later every 16th. */
function widening(steps: number): number[] {
  const ends = [];
  for (let end = 1; end < steps; end += Math.min(16, Math.ceil(end / 16))) ends.push(end);
  return [...ends, steps];
}

const stationarity: Claim = {
  id: "stationarity",
  source: "Lemma 4.3",
  title: "The mean gradient falls like 1/T",
  statement:
    "Under SGD with a small enough rate η, the mean of ‖∇Φ‖² over the first T steps falls like 1/T, to a floor set by the batch's noise and the oracle's error.",
  method:
    "Train on the ring for 1,500 steps at three rates. Estimate ‖∇Φ‖² without bias, as the product of the gradients on two fresh batches: at every step at first, and later at every 16th.",
  verdict: "Holds in part",
  finding:
    "At η = 1000 the mean falls almost like 1/T, largely because the first tenth of the steps make up half of the sum. The lemma's floor grows with η, but the measured one falls. And a small gradient is not a good fit: at η = 10 the mean drops early, far from the data, and then rises again. The bound's constants are unknown, so none of this contradicts it.",
  duration: "about a minute",
  runs: [["Watch this run in the laboratory", PLAIN]],
  async measure(bench) {
    const [rates, ends] = [[10, 100, 1000], widening(1500)];
    const runs = await inTurn(bench, rates, async (rate, bench) => {
      const { looks, scores } = await watch(readLink(`${PLAIN}&generator_optimizer.rate=${rate}`), ends, bench);
      const estimates = Float64Array.from(looks, (look) => look.gradient_squared);
      const means = runningMean(Float64Array.from(ends), estimates);
      return { label: `η = ${rate}`, means, values: looks.map((look) => look.value), tv: scores.tv };
    });
    const chart = (title: string, curve: (run: (typeof runs)[number]) => number[]) => ({
      title,
      xName: "T",
      logX: true,
      logY: true,
      lines: runs.map((run, i) => solid(run.label, runColour(i), ends, curve(run))),
    });
    const gradients = chart("Mean of ‖∇Φ‖² over T steps, by T", (run) => run.means.running_mean);
    gradients.lines.push(dashed("1/T", "muted", ends, runs[runs.length - 1].means.guide));
    const byRate = `at η = ${list(rates)}`;
    return {
      charts: [gradients, chart("Φ, by step", (run) => run.values)],
      facts: [
        [`Share of the sum from the first tenth, ${byRate}`, list(runs.map((run) => run.means.early_share[0]))],
        [`Mean of ‖∇Φ‖² over the second half, ${byRate}`, list(runs.map((run) => run.means.floor[0]))],
        [`Total variation at the end, ${byRate}`, list(runs.map((run) => run.tv))],
      ],
    };
  },
};

const WIDTHS = [
  ["width alone", "generator.0.width"],
  ["scaled", "scaled_width"],
];

const width: Claim = {
  id: "width",
  source: "Theorem 4.8",
  title: "A wider generator fits better",
  statement:
    "At an ε-stationary point, the distance from the data is bounded by a term that shrinks with the width m, as long as the weights stay near their first values.",
  method:
    "Train on the ring for 1,000 steps at three widths, with two seeds: changing the width alone, and scaling the activation's sharpness by the fourth root of m and the rate by its square root.",
  verdict: "Holds in part",
  finding:
    "Width alone does not help: total variation is 0.19, 0.16 and 0.26 at m = 64, 256 and 1024. With the scaling, which is ours and not the paper's, wider is better: 0.33, 0.16 and 0.14. Either way the weights do not stay put. ‖θ − θ₀‖/√m is 10 to 23, so ε_K is in the hundreds or more and the bound says nothing.",
  duration: "two or three minutes",
  sweeps: WIDTHS.map(([label, setting]) => [
    `A longer sweep, ${label}`,
    `vary=${setting}:64,256,1024,4096&seeds=3&${PLAIN}`,
  ]),
  async measure(bench) {
    const sweeps = await inTurn(bench, WIDTHS, async ([label, setting], bench) => ({
      label,
      ...(await sweep(`vary=${setting}:64,256,1024&seeds=2&${PLAIN}&steps=1000`, bench)),
    }));
    const chart = (title: string, score: string) => ({
      title,
      xName: "width m",
      x: sweeps[0].axes[0].values,
      series: sweeps.map(({ label, axes, cells }) => ({ ...rangeSeries(axes, cells, score)[0], label })),
    });
    const medians = (cells: (typeof sweeps)[number]["cells"], score: string) =>
      cells.map((cell) => spreadOf(cell, score)?.median ?? Number.NaN);
    const all = sweeps.flatMap(({ cells }) => cells);
    return {
      ranges: [chart("Total variation", "tv"), chart("‖θ − θ₀‖ / √m", "weight_travel")],
      facts: [
        ...sweeps.map(({ label, cells }): [string, string] => [`Median TV, ${label}`, list(medians(cells, "tv"))]),
        ["Median ‖θ − θ₀‖ / √m", span(medians(all, "weight_travel"))],
        ...divergedFacts(all),
      ],
    };
  },
};

const GAMMAS = "vary=objective.gamma:0.03,0.3,3,30,300&vary=generator_optimizer.rate:1000,3000";

const bias: Claim = {
  id: "bias",
  source: "Theorem 4.8",
  title: "The regularizer biases the fit by O(γ)",
  statement: "The bound's first term, the price of regularizing the critic, grows in proportion to γ.",
  method: "Train on the ring for 1,000 steps, over four decades of γ and at two rates, with one seed.",
  verdict: "Holds in part",
  finding:
    "No bias shows while γ grows a hundredfold: total variation stays between 0.15 and 0.17 from γ = 0.03 to 3. It is 0.19 at γ = 30 and 0.29 at 300, far less than in proportion, and a threefold rate does not undo that. Much of that loss is slower training: given 6,000 steps, γ = 300 reaches 0.18.",
  duration: "a minute or two",
  sweeps: [["A longer sweep", `${GAMMAS}&seeds=3&${PLAIN}`]],
  async measure(bench) {
    const { axes, cells } = await sweep(`${GAMMAS}&seeds=1&${PLAIN}&steps=1000`, bench);
    const chart = (title: string, score: string) => ({
      title,
      xName: "γ",
      x: axes[0].values,
      series: rangeSeries(axes, cells, score, "η"),
    });
    const fit = chart("Total variation", "tv");
    return {
      ranges: [fit, chart("The oracle's gap at the last step", "oracle_gap")],
      facts: [
        ...fit.series.map(({ label, spreads }): [string, string] => [
          `TV at ${label}`,
          list(spreads.map((spread) => spread?.median ?? Number.NaN)),
        ]),
        ...divergedFacts(cells),
      ],
    };
  },
};

const gramLimit: Claim = {
  id: "gram-limit",
  source: "Lemma C.1",
  title: "The Gram matrix nears a kernel",
  statement:
    "As the generator widens, the Gram matrix of its gradients nears K/D times the identity, where Eq. 4.1 defines K.",
  method:
    "Draw first weights (tanh, d = 3, D = 2), and take the largest entry of the difference over 8 latents on the unit sphere. Medians of 5 seeds; the bound is at δ = 0.05.",
  verdict: "Holds once corrected",
  finding:
    "Eq. 4.1 leaves out a factor of z₁·z₂. With K as printed the difference stays at 0.63, and breaks the bound from m = 256 on. With the factor it falls about as 1/√m, well inside the bound.",
  async measure(bench) {
    const c = await compute("gram-limit", bench);
    const widest = `at m = ${c.width.at(-1)}`;
    return {
      charts: [
        {
          title: "Distance from the kernel, by width m",
          xName: "m",
          logX: true,
          logY: true,
          lines: [
            solid("K as printed", "run-0", c.width, c.printed),
            solid("K corrected", "run-1", c.width, c.corrected),
            dashed("the lemma's bound", "muted", c.width, c.bound),
          ],
        },
      ],
      facts: [
        [`From the printed K, ${widest}`, formatValue(c.printed.at(-1))],
        [`From the corrected K, ${widest}`, formatValue(c.corrected.at(-1))],
      ],
    };
  },
};

const LATENTS = [
  ["Centred latent", `${PLAIN}&data=gauss&latent.kind=centred_ball`],
  ["One constant coordinate", `${PLAIN}&data=gauss`],
];

const symmetry: Claim = {
  id: "symmetry",
  source: "Theorem 4.8",
  title: "The generator needs no bias",
  statement:
    "The theorem's generator has one hidden layer and no bias. Its activation may be odd, and its latent symmetric about 0.",
  method:
    "Train for 1,000 steps on one Gaussian away from the origin, with tanh: from a latent uniform in the unit ball, and from Saddle's, whose last coordinate is constant.",
  verdict: "Fails",
  finding:
    "That generator can only make distributions that are symmetric about 0, so half its samples go to a mirror image of the data: total variation 0.52, against 0.08 with a constant coordinate. The theorem escapes only by assuming that the critic's gradient lies in the kernel's space, which here holds odd functions alone.",
  duration: "half a minute",
  runs: LATENTS.map(([label, link]) => [`${label}, in the laboratory`, link]),
  async measure(bench) {
    const runs = await inTurn(bench, LATENTS, async ([title, link], bench) => ({
      title,
      ...(await watch(readLink(link), every(50, 1000), bench)),
    }));
    return {
      pictures: runs,
      facts: [
        ...runs.map(({ title, scores }): [string, string] => [`${title}: total variation`, formatValue(scores.tv)]),
        ["A true sample's total variation", formatValue(runs[0].scores.tv_floor)],
      ],
    };
  },
};

export const IPM_CLAIMS = [stationarity, width, bias, gramLimit, symmetry];
