// Points in more than two dimensions: a few columns, each against every other.

import { colour, font } from "../ui/theme.ts";
import { label, paintFoot, project, shortened } from "./axes.ts";
import { paintProfiles } from "./paint-line.ts";
import { across, down, type Pen, type Scene } from "./scene.ts";
import { formatOn } from "./ticks.ts";

export const COLUMNS_AT_ONCE = 4;
const POINTS = 600;
const BINS = 48;

type Cloud = [layer: "real" | "generated", points: Float32Array];

/** Each column's densities on the diagonal, scatters below it, and correlations above. */
export function paintPairs(pen: Pen, side: number, scene: Scene): void {
  const { space, real, frames, layers, firstColumn = 0 } = scene;
  const shown = Math.min(COLUMNS_AT_ONCE, space.shape[0]);
  const [first, cell] = [Math.min(firstColumn, space.shape[0] - shown), Math.floor(side / shown)];
  const cloudsOf = (columns: number[]): Cloud[] =>
    (["real", "generated"] as const).flatMap((layer): Cloud[] => {
      const points = layer === "real" ? real : frames.at(-1)?.samples;
      return points && layers.includes(layer) ? [[layer, project(points, space, columns)]] : [];
    });
  for (let row = 0; row < shown; row++) {
    for (let column = 0; column < shown; column++) {
      pen.save();
      pen.translate(column * cell, row * cell);
      pen.beginPath();
      pen.rect(0, 0, cell, cell);
      pen.strokeStyle = colour("line");
      pen.stroke();
      pen.clip();
      if (row === column) paintColumn(pen, cell, scene, first + row);
      else (row > column ? paintScatter : paintCorrelations)(pen, cell, cloudsOf([first + column, first + row]));
      pen.restore();
    }
  }
}

function paintColumn(pen: Pen, side: number, { space, real, frames, layers }: Scene, column: number): void {
  const alone = (points: Float32Array) => project(points, space, [column]);
  const axis = space.axes?.[column];
  const samples = frames.at(-1)?.samples;
  paintProfiles(pen, side, side - 18, BINS, { real: alone(real), generated: samples && alone(samples) }, layers);
  if (!axis) return;
  pen.font = font(10);
  pen.fillStyle = colour("muted");
  paintFoot(pen, side, axis);
  pen.font = font(12, 600);
  pen.fillStyle = colour("ink");
  label(pen, shortened(axis.name, side - 8), 6, 15, "left");
}

function paintScatter(pen: Pen, side: number, clouds: Cloud[]): void {
  const dot = side < 120 ? 1 : 2;
  for (const [layer, points] of clouds) {
    pen.fillStyle = colour(layer, 0.7);
    for (let i = 0; i < Math.min(points.length, 2 * POINTS); i += 2) {
      // On whole pixels, as thousands of smoothed edges are slow to paint without a GPU.
      const [x, y] = [across(points[i], side) - dot / 2, down(points[i + 1], side) - dot / 2];
      pen.fillRect(Math.round(x), Math.round(y), dot, dot);
    }
  }
}

function paintCorrelations(pen: Pen, side: number, clouds: Cloud[]): void {
  const size = Math.min(16, side / 7);
  pen.font = font(size);
  clouds.forEach(([layer, points], line) => {
    const r = correlation(points);
    pen.fillStyle = colour(layer);
    const y = side / 2 + 1.4 * size * (line - clouds.length / 2 + 0.75);
    label(pen, `r = ${Number.isFinite(r) ? formatOn(r, 0.01) : "–"}`, side / 2, y, "center");
  });
}

/** Pearson's, of pairs. */
function correlation(pairs: Float32Array): number {
  const means = [0, 0];
  for (let i = 0; i < pairs.length; i++) means[i % 2] += (2 * pairs[i]) / pairs.length;
  let [xx, xy, yy] = [0, 0, 0];
  for (let i = 0; i < pairs.length; i += 2) {
    const [x, y] = [pairs[i] - means[0], pairs[i + 1] - means[1]];
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  return xy / Math.sqrt(xx * yy);
}
