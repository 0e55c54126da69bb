import { colour } from "../ui/theme.ts";
import { type Frame, MESH_SIDE } from "../worker/protocol.ts";
import { paintAxes } from "./axes.ts";
import { paintDensities, paintHeatLegend, paintHeatMap } from "./paint-field.ts";
import { across, down, type Pen, type Scene } from "./scene.ts";

const TRAILS = 150;

/** 2-D data, layer on layer. */
export function paintPlane(pen: Pen, side: number, { space, real, frames, layers, meshNode }: Scene): void {
  const frame = frames.at(-1);
  const critic = layers.includes("critic") ? frame?.critic : undefined;
  const mesh = layers.includes("mesh") ? frame?.mesh : undefined;
  if (critic) paintHeatMap(pen, side, critic);
  if (layers.includes("density")) paintDensities(pen, side, real, frame?.samples);
  if (mesh) paintMesh(pen, side, mesh);
  if (layers.includes("real")) paintPoints(pen, side, real, colour("real", 0.5));
  if (layers.includes("trails")) paintTrails(pen, side, frames);
  if (frame && layers.includes("generated")) paintPoints(pen, side, frame.samples, colour("generated", 0.7));
  if (frame?.arrows && layers.includes("arrows")) paintArrows(pen, side, frame.samples, frame.arrows);
  if (mesh && meshNode !== undefined) paintMarker(pen, side, mesh[2 * meshNode], mesh[2 * meshNode + 1]);
  if (space.axes) paintAxes(pen, side, space.axes);
  // With axes, the foot of the picture is theirs.
  if (critic && side >= 260) paintHeatLegend(pen, side, space.axes ? 34 : side - 34, critic);
}

export function paintPoints(pen: Pen, side: number, points: Float32Array, fill: string): void {
  const radius = Math.max(0.9, Math.sqrt(side) / 13);
  pen.fillStyle = fill;
  // A path for each: overlaps then darken, and one huge path is slower to fill.
  for (let i = 0; i < points.length; i += 2) {
    pen.beginPath();
    pen.arc(across(points[i], side), down(points[i + 1], side), radius, 0, 2 * Math.PI);
    pen.fill();
  }
}

function paintMarker(pen: Pen, side: number, x: number, y: number): void {
  pen.beginPath();
  pen.arc(across(x, side), down(y, side), 7, 0, 2 * Math.PI);
  pen.fillStyle = colour("paper", 0.8);
  pen.strokeStyle = colour("ink");
  pen.lineWidth = 2.5;
  pen.fill();
  pen.stroke();
}

function paintMesh(pen: Pen, side: number, mesh: Float32Array): void {
  pen.strokeStyle = colour("ink", 0.4);
  pen.lineWidth = 0.8;
  for (let line = 0; line < MESH_SIDE; line += 2) {
    for (const [first, stride] of [
      [line * MESH_SIDE, 1],
      [line, MESH_SIDE],
    ]) {
      pen.beginPath();
      for (let i = 0; i < MESH_SIDE; i++) {
        const at = 2 * (first + i * stride);
        pen.lineTo(across(mesh[at], side), down(mesh[at + 1], side));
      }
      pen.stroke();
    }
  }
}

function paintTrails(pen: Pen, side: number, frames: Frame[]): void {
  pen.strokeStyle = colour("generated", 0.55);
  pen.lineWidth = 1;
  for (let i = 0; i < 2 * TRAILS; i += 2) {
    pen.beginPath();
    for (const { samples } of frames) pen.lineTo(across(samples[i], side), down(samples[i + 1], side));
    pen.stroke();
  }
}

/** Lengths are relative, and capped at the ninth decile so that one steep spot does not hide the rest. */
function paintArrows(pen: Pen, side: number, points: Float32Array, gradients: Float32Array): void {
  const slopes = Float32Array.from({ length: gradients.length / 2 }, (_, i) =>
    Math.hypot(gradients[2 * i], gradients[2 * i + 1]),
  );
  const steep = slopes.toSorted()[Math.floor(0.9 * slopes.length)] || 1;
  pen.strokeStyle = colour("ink", 0.75);
  pen.lineWidth = 1;
  slopes.forEach((slope, i) => {
    const length = 0.05 * side * Math.min(1, slope / steep);
    const angle = Math.atan2(-gradients[2 * i + 1], gradients[2 * i]);
    const [x, y] = [across(points[2 * i], side), down(points[2 * i + 1], side)];
    const [tipX, tipY] = [x + length * Math.cos(angle), y + length * Math.sin(angle)];
    const barb = Math.min(5, length / 2);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(tipX, tipY);
    pen.moveTo(tipX - barb * Math.cos(angle - 0.5), tipY - barb * Math.sin(angle - 0.5));
    pen.lineTo(tipX, tipY);
    pen.lineTo(tipX - barb * Math.cos(angle + 0.5), tipY - barb * Math.sin(angle + 0.5));
    pen.stroke();
  });
}
