import type { ComponentChildren } from "preact";
import { formatValue } from "../common/format.ts";
import { project } from "../plot/axes.ts";
import { Canvas } from "../plot/Canvas.tsx";
import { paintScene } from "../plot/paint.ts";
import { paintPoints } from "../plot/paint-plane.ts";
import type { Pen } from "../plot/scene.ts";
import type { Lab } from "../state/lab.ts";
import { describeNet } from "../state/nets.ts";
import type { DiagramPart } from "../state/slow-motion.ts";
import { useSignal } from "../ui/hooks.ts";
import { colour } from "../ui/theme.ts";
import { type RunInfo, sizeOf } from "../worker/protocol.ts";

const [WIDTH, HEIGHT] = [400, 156];

/** Left, top, width and height. */
const PLACES: Partial<Record<DiagramPart, number[]>> = {
  noise: [2, 76, 48, 48],
  generator: [68, 78, 74, 44],
  samples: [160, 76, 48, 48],
  real: [160, 4, 48, 48],
  critic: [238, 42, 62, 44],
  loss: [318, 36, 80, 56],
};

/** Each wire is lit when all its parts are. */
const WIRES: [path: string, ...parts: DiagramPart[]][] = [
  ["M50 100H66", "noise", "generator"],
  ["M142 100H158", "generator", "samples"],
  ["M208 100C226 100 220 74 236 74", "samples", "critic"],
  ["M208 28C226 28 220 54 236 54", "real", "critic"],
  ["M300 64H316", "critic", "loss"],
  ["M358 36V22Q358 14 350 14H277Q269 14 269 22V40", "to-critic"],
  ["M358 92V142Q358 150 350 150H113Q105 150 105 142V124", "to-generator"],
];

/** The selected run from noise to loss, with its present samples and losses. */
export function Diagram({ lab }: { lab: Lab }) {
  useSignal(lab.progressed, 200);
  const record = lab.records[lab.selected];
  if (!record) return <div class="diagram" />;
  const { info } = record;
  const { latent, generator, critic } = info.experiment;
  const frame = record.timeline.upTo(lab.shownStep).at(-1);
  const dimmed = (...parts: DiagramPart[]): boolean => parts.some((part) => lab.phase?.parts.includes(part) === false);
  const latest = (name: string): string => formatValue(record.valueAt(name, lab.shownStep));

  const node = (part: DiagramPart, content: ComponentChildren, label?: string) => {
    const [left, top, width, height] = (PLACES[part] ?? []).map(
      (size, i) => `${(100 * size) / (i % 2 ? HEIGHT : WIDTH)}%`,
    );
    return (
      <div class={`node ${part}`} data-lit={lab.phase && !dimmed(part)} style={{ left, top, width, height }}>
        {content}
        {label && <small>{label}</small>}
      </div>
    );
  };
  const net = (name: string, shape: string) => (
    <>
      <b>{name}</b>
      {shape}
    </>
  );
  const miniature = (values: Float32Array | undefined, layer: "real" | "generated") => (
    <Canvas inputs={[values]} paint={(pen, side) => values && paintMiniature(pen, side, info, values, layer)} />
  );

  return (
    <figure class="diagram" aria-label="The model, from noise to loss">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
        <marker
          id="tip"
          viewBox="0 0 6 6"
          refX="5"
          refY="3"
          markerWidth="6"
          markerHeight="6"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L6 3L0 6z" />
        </marker>
        {WIRES.map(([path, ...parts]) => (
          <path
            key={path}
            d={path}
            class={parts.length === 1 ? "wire back" : "wire"}
            data-lit={lab.phase && !dimmed(...parts)}
          />
        ))}
        <text x="313" y="10">
          gradient
        </text>
        <text x="290" y="145">
          gradient
        </text>
      </svg>
      {node(
        "noise",
        <Canvas inputs={[info]} paint={(pen, side) => paintNoise(pen, side, info)} />,
        `noise, ${latent.dim}-D`,
      )}
      {node("generator", net("Generator", describeNet(generator)))}
      {node("samples", miniature(frame?.samples, "generated"), "samples")}
      {node("real", miniature(info.real, "real"), "real data")}
      {node("critic", net("Critic", describeNet(critic)))}
      {node(
        "loss",
        <>
          <b>Losses</b>
          <span data-testid="critic-loss">
            {info.series.includes("critic_loss") ? `critic ${latest("critic_loss")}` : `Φ ${latest("value")}`}
          </span>
          <span>gen. {latest("generator_loss")}</span>
        </>,
      )}
    </figure>
  );
}

function paintMiniature(
  pen: Pen,
  side: number,
  info: RunInfo,
  values: Float32Array,
  layer: "real" | "generated",
): void {
  const { kind, shape, real } = info;
  if (kind === "points" && shape[0] > 1) {
    paintPoints(pen, side, project(values.subarray(0, 200 * shape[0]), info, [0, 1]), colour(layer, 0.6));
    return;
  }
  const samples = kind === "points" ? values : values.subarray(0, 4 * sizeOf(shape));
  paintScene(pen, side, { space: info, real, frames: [{ step: 0, samples }], layers: [layer] });
}

/** The first two coordinates of the latents. */
function paintNoise(pen: Pen, side: number, { latents, experiment }: RunInfo): void {
  const { dim } = experiment.latent;
  const points = Float32Array.from({ length: 400 }, (_, i) => (i % 2 < dim ? latents[(i >> 1) * dim + (i % 2)] : 0));
  const reach = Math.max(...points.map(Math.abs));
  paintPoints(
    pen,
    side,
    points.map((value) => value / reach),
    colour("muted", 0.6),
  );
}
