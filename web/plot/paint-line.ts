import { formatValue } from "../common/format.ts";
import { type ColourName, colour, font } from "../ui/theme.ts";
import { paintAxes } from "./axes.ts";
import { density } from "./density.ts";
import { type Pen, rangeOf, type Scene } from "./scene.ts";

const BINS = 120;

/** 1-D data: the two densities below, the critic above. */
export function paintLine(pen: Pen, side: number, { space, real, frames, layers }: Scene): void {
  const frame = frames.at(-1);
  const labelled = side > 160;
  pen.lineWidth = labelled ? 2 : 1;
  paintProfiles(pen, side, labelled ? side - 26 : side, BINS, { real, generated: frame?.samples }, layers);
  if (!labelled) return;
  if (frame?.critic && layers.includes("critic")) paintCritic(pen, side, frame.critic);
  paintAxes(pen, side, space.axes ?? [{ name: "", centre: 0, unit: 1 }]);
}

/** The densities of 1-D points, standing on the line at `floor`, on the real one's scale. */
export function paintProfiles(
  pen: Pen,
  side: number,
  floor: number,
  bins: number,
  { real, generated }: { real: Float32Array; generated?: Float32Array },
  layers: Scene["layers"],
): void {
  const truth = density(real, 1, bins);
  const unit = (0.42 * side) / rangeOf(truth)[1];
  const fill = (values: Float32Array, name: ColourName): void => {
    pen.beginPath();
    pen.moveTo(0, floor);
    for (let i = 0; i < bins; i++) pen.lineTo(((i + 0.5) * side) / bins, floor - unit * values[i]);
    pen.lineTo(side, floor);
    pen.fillStyle = colour(name, 0.25);
    pen.strokeStyle = colour(name);
    pen.fill();
    pen.stroke();
  };
  pen.lineJoin = "round";
  if (layers.includes("real")) fill(truth, "real");
  if (generated && layers.includes("generated")) fill(density(generated, 1, bins), "generated");
}

function paintCritic(pen: Pen, side: number, values: Float32Array): void {
  const [low, high] = rangeOf(values);
  const [top, bottom] = [28, 0.34 * side];
  pen.beginPath();
  values.forEach((value, i) => {
    pen.lineTo((i * side) / (values.length - 1), bottom + ((top - bottom) * (value - low)) / (high - low || 1));
  });
  pen.strokeStyle = colour("ink");
  pen.stroke();
  pen.font = font(12);
  pen.fillStyle = colour("muted");
  pen.textAlign = "left";
  pen.fillText(`${formatValue(high)}  looks real`, 10, top - 9);
  pen.fillText(`${formatValue(low)}  looks generated`, 10, bottom + 17);
}
