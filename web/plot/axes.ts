// Points in their own units: their places in the view, and the axes that say so.

import { colour, font } from "../ui/theme.ts";
import type { Axis, Frame, Space } from "../worker/protocol.ts";
import { across, down, type Pen, type Scene } from "./scene.ts";
import { inView, ticks } from "./ticks.ts";

const LABEL_GAP = 8;
const SMALLEST_LABELLED = 150;

/** Some columns of points, in the units of the view. */
export function project(points: Float32Array, { shape: [dim], axes }: Space, columns: number[]): Float32Array {
  return new Float32Array((points.length / dim) * columns.length).map((_, i) => {
    const column = columns[i % columns.length];
    return inView(points[Math.floor(i / columns.length) * dim + column], axes?.[column]);
  });
}

export function inViewUnits(scene: Scene): Scene {
  const { axes } = scene.space;
  if (!axes) return scene;
  const place = (points: Float32Array) => points.map((value, i) => inView(value, axes[i % axes.length]));
  const convert = (frame: Frame): Frame => ({
    ...frame,
    samples: place(frame.samples),
    mesh: frame.mesh && place(frame.mesh),
    arrows: frame.arrows?.map((slope, i) => slope * axes[i % axes.length].unit),
  });
  return { ...scene, real: place(scene.real), frames: scene.frames.map(convert) };
}

/** Text that can be read over points. */
export function label(pen: Pen, text: string, x: number, y: number, align: CanvasTextAlign): void {
  pen.textAlign = align;
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = colour("paper", 0.85);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

export function shortened(name: string, room: number): string {
  const [characters, most] = [[...name], Math.floor(room / 7)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : name;
}

/** Ticks along the foot, but for those whose labels would be cut off or touch. */
export function paintFoot(pen: Pen, side: number, axis: Axis): void {
  let free = 0;
  for (const [place, text] of ticks(axis, side)) {
    const [x, half] = [across(place, side), pen.measureText(text).width / 2];
    if (x - half < free || x + half > side) continue;
    free = x + half + LABEL_GAP;
    pen.fillRect(x - 0.5, side - 3, 1, 3);
    label(pen, text, x, side - 6, "center");
  }
}

/** Ticks and names just inside the foot and the left edge. */
export function paintAxes(pen: Pen, side: number, [x, y]: Axis[]): void {
  if (side < SMALLEST_LABELLED) return;
  pen.font = font(11);
  pen.fillStyle = colour("muted");
  paintFoot(pen, side, x);
  for (const [place, text] of y ? ticks(y, side) : []) {
    if (down(place, side) < 26 || down(place, side) > side - 26) continue;
    pen.fillRect(0, down(place, side) - 0.5, 4, 1);
    label(pen, text, 7, down(place, side) + 4, "left");
  }
  pen.font = font(12, 600);
  pen.fillStyle = colour("ink");
  label(pen, shortened(x.name, side / 2), side - 8, side - (y ? 24 : 32), "right");
  if (y) label(pen, shortened(y.name, side / 2), 7, 16, "left");
}
