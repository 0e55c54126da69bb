// Quantities spread over the plane: the critic's heat map and the densities.

import { formatValue } from "../common/format.ts";
import { colour, font, rgb } from "../ui/theme.ts";
import { traceContour } from "./contours.ts";
import { density } from "./density.ts";
import { drawable } from "./raster.ts";
import { type Pen, rangeOf } from "./scene.ts";

const CONTOURS = 9;
const STRONGEST_WASH = 0.3;
const DENSITY_BINS = 80;

/** A square lattice, bottom row first, as pixels: in the real data's colour where `opacity` is positive, else the other's. */
function wash(values: Float32Array, opacity: (value: number) => number): OffscreenCanvas {
  const n = Math.sqrt(values.length);
  const pixels = new ImageData(n, n);
  const [{ data }, real, generated] = [pixels, rgb("real"), rgb("generated")];
  for (let i = 0; i < values.length; i++) {
    const signed = opacity(values[i]);
    const shade = signed > 0 ? real : generated;
    const at = 4 * ((n - 1 - Math.floor(i / n)) * n + (i % n));
    for (let channel = 0; channel < 3; channel++) data[at + channel] = shade[channel];
    data[at + 3] = 255 * Math.abs(signed);
  }
  return drawable(pixels);
}

export function paintHeatMap(pen: Pen, side: number, values: Float32Array): void {
  const [low, high] = rangeOf(values);
  const n = Math.sqrt(values.length);
  const cell = side / (n - 1);
  const map = wash(values, (value) => (STRONGEST_WASH * (2 * value - low - high)) / (high - low || 1));
  pen.drawImage(map, -cell / 2, -cell / 2, side + cell, side + cell);

  pen.strokeStyle = colour("ink", 0.16);
  pen.lineWidth = 0.75;
  for (let k = 1; k <= CONTOURS; k++) {
    pen.beginPath();
    traceContour(values, n, low + ((high - low) * k) / (CONTOURS + 1), (x0, y0, x1, y1) => {
      pen.moveTo(x0 * cell, side - y0 * cell);
      pen.lineTo(x1 * cell, side - y1 * cell);
    });
    pen.stroke();
  }
}

export function paintHeatLegend(pen: Pen, side: number, top: number, values: Float32Array): void {
  const [low, high] = rangeOf(values);
  const width = side < 420 ? 96 : 168;
  const left = side - width - 16;
  pen.fillStyle = colour("paper", 0.88);
  pen.beginPath();
  pen.roundRect(left - 8, top - 7, width + 16, 33, 6);
  pen.fill();

  const ramp = pen.createLinearGradient(left, 0, left + width, 0);
  ramp.addColorStop(0, colour("generated", STRONGEST_WASH));
  ramp.addColorStop(0.5, colour("generated", 0));
  ramp.addColorStop(0.5, colour("real", 0));
  ramp.addColorStop(1, colour("real", STRONGEST_WASH));
  pen.fillStyle = ramp;
  pen.fillRect(left, top, width, 7);

  pen.font = font(11);
  pen.fillStyle = colour("muted");
  pen.textAlign = "left";
  pen.fillText(formatValue(low), left, top + 20);
  pen.textAlign = "right";
  pen.fillText(formatValue(high), left + width, top + 20);
  pen.textAlign = "center";
  if (width > 100) pen.fillText("looks real →", left + width / 2, top + 20);
}

/** Both densities on the real one's scale. */
export function paintDensities(pen: Pen, side: number, real: Float32Array, generated?: Float32Array): void {
  const truth = density(real, 2, DENSITY_BINS);
  const peak = rangeOf(truth)[1];
  const paint = (values: Float32Array, sign: 1 | -1): void => {
    const map = wash(values, (value) => sign * 0.65 * Math.min(1, Math.sqrt(value / peak)));
    pen.drawImage(map, 0, 0, side, side);
  };
  paint(truth, 1);
  if (generated) paint(density(generated, 2, DENSITY_BINS), -1);
}
