// The preview's pictures, in the data's own units.

import type { DataReading } from "../../lib/read.ts";
import { imageSheet } from "../../plot/paint-images.ts";
import { drawable } from "../../plot/raster.ts";
import type { Pen } from "../../plot/scene.ts";
import { colour, font } from "../../ui/theme.ts";

const SHOWN_IMAGES = 36;
const SHOWN_POINTS = 8000;
const BINS = 48;
const MARGIN = 26;

type Range = [least: number, most: number];

export function paintSheet(pen: Pen, side: number, { values, shape: [, ...shape] }: DataReading): void {
  const first = values.subarray(0, SHOWN_IMAGES * shape[0] * shape[1] * shape[2]);
  const pixels = first instanceof Float32Array ? first : Float32Array.from(first, (byte) => byte / 127.5 - 1);
  const sheet = imageSheet(pixels, shape);
  const zoom = side / Math.max(sheet.width, sheet.height);
  pen.imageSmoothingEnabled = zoom < 1;
  pen.drawImage(drawable(sheet), 0, 0, zoom * sheet.width, zoom * sheet.height);
}

/** Writes an axis's name between its ends, along the x axis of the pen. */
function label(pen: Pen, length: number, name: string, [least, most]: Range): void {
  // Ends that are close together for their size need more digits to be told apart.
  const digits = 3 + Math.min(4, Math.max(0, Math.ceil(Math.log10(Math.abs(most) / (most - least))) || 0));
  const spell = (value: number): string => String(Number(value.toPrecision(digits)));
  const texts = [spell(least), name.length > 24 ? `${name.slice(0, 23)}…` : name, spell(most)];
  (["left", "center", "right"] as const).forEach((align, i) => {
    pen.textAlign = align;
    pen.fillText(texts[i], (i * length) / 2, 0);
  });
}

/** A scatter of the first two coordinates, or a histogram of the only one. */
export function paintPoints(pen: Pen, side: number, { values, shape: [count, dim], report }: DataReading): void {
  const shown = Math.min(count, SHOWN_POINTS);
  const axes = [0, 1].slice(0, dim).map((axis) => {
    const all = Array.from({ length: shown }, (_, i) => values[Math.floor((i * count) / shown) * dim + axis]);
    const [least, most]: Range = report.kind === "density" ? [-1, 1] : [Math.min(...all), Math.max(...all)];
    const shares = all.map((value) => (most > least ? (value - least) / (most - least) : 0.5));
    return { shares, range: [least, most] as Range, name: report.columns[report.chosen[axis]]?.name ?? "" };
  });
  const length = side - 2 * MARGIN;
  pen.save();
  pen.translate(MARGIN, side - MARGIN);
  if (dim === 1) {
    const bins = new Array<number>(BINS).fill(0);
    for (const share of axes[0].shares) bins[Math.min(BINS - 1, Math.floor(share * BINS))]++;
    const scale = length / Math.max(...bins);
    pen.fillStyle = colour("real");
    for (const [i, held] of bins.entries()) pen.fillRect((i * length) / BINS, 0, length / BINS - 1, -held * scale);
  } else {
    const dot = shown > 1000 ? 2 : 4;
    pen.fillStyle = colour("real", shown > 1000 ? 0.45 : 0.8);
    for (const [i, x] of axes[0].shares.entries()) {
      pen.fillRect(x * length - dot / 2, -axes[1].shares[i] * length - dot / 2, dot, dot);
    }
  }
  pen.font = font(12);
  pen.fillStyle = colour("muted");
  pen.translate(0, 18);
  label(pen, length, axes[0].name, axes[0].range);
  pen.transform(0, -1, 1, 0, -9, -18);
  if (dim > 1) label(pen, length, axes[1].name, axes[1].range);
  pen.restore();
}
