// Which curves are drawn together, and what they are called.

import type { RunRecord } from "../../state/run-record.ts";

export interface ChartSpec {
  title: string;
  help?: string;
  /** Each curve's name and label. All but the first are dashed. */
  curves: Record<string, string>;
  /** A curve that depends on the data alone, and so is drawn once. */
  reference?: [name: string, label: string];
  /** Drawn on log-log axes against 1/T. */
  againstInverse?: boolean;
}

/** Trigrams come first: they tell most about spelling. */
const GRAMS = [3, 1, 2, 4, 5, 6];

const CHARTS: ChartSpec[] = [
  {
    title: "Fréchet distance (not FID)",
    help: "Between generated and real samples, on fixed features that need no training. It is not Inception FID, and cannot be compared with it. Real samples score the floor.",
    curves: { frechet: "distance" },
    reference: ["frechet_floor", "floor"],
  },
  {
    title: "Precision",
    help: "The share of generated samples that lie among real ones. Samples near the data's mean count too, even if they look wrong, so read it with recall.",
    curves: { precision: "precision" },
    reference: ["precision_floor", "real data"],
  },
  {
    title: "Recall",
    help: "The share of real samples that lie among generated ones. It falls when the generator collapses.",
    curves: { recall: "recall" },
    reference: ["recall_floor", "real data"],
  },
  ...GRAMS.map(
    (n): ChartSpec => ({
      title: `${n}-gram JSD`,
      help: `The Jensen-Shannon divergence in bits between the ${n}-grams of generated and of real lines: 0 is the same, 1 is no overlap. Real lines score the floor.`,
      curves: { [`jsd_${n}`]: "JSD" },
      reference: [`jsd_${n}_floor`, "floor"],
    }),
  ),
  {
    title: "Total variation",
    help: "How far the samples' histogram is from the data's: 0 is the same, 1 is no overlap. Real samples score the floor.",
    curves: { tv: "TV" },
    reference: ["tv_floor", "floor"],
  },
  {
    title: "Modes found",
    help: "Modes with at least a quarter of their fair share of the samples.",
    curves: { modes: "modes" },
    reference: ["modes_total", "all"],
  },
  { title: "Regularized IPM Φ", help: "The value that the generator descends.", curves: { value: "Φ" } },
  {
    title: "Running mean of ‖∇Φ‖²",
    help: "The theorem has it fall like 1/T, to a floor. Estimated from the steps at which it was measured.",
    curves: { gradient_squared_mean: "mean" },
    againstInverse: true,
  },
  { title: "Oracle's gap", help: "How far the critic may be from optimal.", curves: { oracle_gap: "gap" } },
  { title: "Critic loss", curves: { critic_loss: "loss" } },
  { title: "Generator loss", curves: { generator_loss: "loss" } },
  {
    title: "Critic's slope",
    help: "Its mean at the samples, and the slope that First Order asks for.",
    curves: { slope: "slope", target_slope: "target" },
  },
  { title: "Adversarial term", help: "The critic's loss without its penalties.", curves: { adversarial: "term" } },
  { title: "Pair penalty", curves: { pair_penalty: "term" } },
  { title: "Gradient penalty", curves: { gradient_penalty: "term" } },
  {
    title: "Sliced W1",
    help: "The Wasserstein distance to the data, averaged over directions.",
    curves: { sliced_w1: "W1" },
    reference: ["sliced_w1_floor", "floor"],
  },
  {
    title: "Quality",
    help: "The share of samples within 3σ of a mode.",
    curves: { quality: "quality" },
    reference: ["quality_floor", "real data"],
  },
  {
    title: "Residuals of optimality",
    help: "Equations 7 and 8 of the First Order GAN paper. Both are zero for the optimal critic.",
    curves: { residual_real: "Eq. 7", residual_generated: "Eq. 8" },
  },
  { title: "‖∇Φ‖², unbiased", curves: { gradient_squared: "estimate" } },
  { title: "Critic's E‖∇f‖² at the samples", curves: { critic_slope_squared: "mean" } },
  { title: "Weights' travel ‖θ − θ₀‖/√m", curves: { weight_travel: "travel" } },
  { title: "Gram matrix's distance from its limit", curves: { gram_distance: "distance" } },
];

const CHARTED = new Set(CHARTS.flatMap(({ curves, reference }) => [...Object.keys(curves), reference?.[0]]));

/** The charts that these runs have curves for. A curve not listed above gets a chart of its own. */
export function chartsFor(records: RunRecord[]): ChartSpec[] {
  const names = new Set(records.flatMap((record) => record.names));
  const unlisted = [...names].filter((name) => !CHARTED.has(name));
  return [
    ...CHARTS.filter(({ curves }) => Object.keys(curves).some((name) => names.has(name))),
    ...unlisted.map((name) => ({
      title: name[0].toUpperCase() + name.slice(1).replaceAll("_", " "),
      curves: { [name]: "value" },
    })),
  ];
}
