// Lines of text on a canvas, for figures. On the stage they are text that can be selected.

import { decode } from "../../pkg/saddle.js";
import { colour } from "../ui/theme.ts";
import type { Pen, Scene } from "./scene.ts";

/** Of a monospaced character, in ems. */
const CHARACTER_WIDTH = 0.6;
const LINE_HEIGHT = 1.6;

/** A scene's lines, each with its partner if it has one. */
export function linesIn({ space, frames, partners }: Scene): [line: string, partner?: string][] {
  const spell = (tokens?: Float32Array): string[] =>
    tokens ? decode(tokens, space.shape[0], space.alphabet ?? "") : [];
  const lines = spell(frames.at(-1)?.samples);
  return partners ? spell(partners).map((partner, i) => [lines[i], partner]) : lines.map((line) => [line]);
}

/** As many lines as fit, row by row. */
export function paintText(pen: Pen, side: number, scene: Scene): void {
  const characters = scene.space.shape[0] + 2;
  const size = Math.max(8, Math.min(side / 36, side / (CHARACTER_WIDTH * characters)));
  const columns = Math.max(1, Math.floor(side / (CHARACTER_WIDTH * size * characters)));
  const pitch = size * LINE_HEIGHT * (scene.partners ? 2.4 : 1);
  pen.font = `${size}px ui-monospace, monospace`;
  pen.textAlign = "left";
  linesIn(scene).forEach(([line, partner], i) => {
    const [x, y] = [size / 2 + ((i % columns) * side) / columns, 1.2 * size + Math.floor(i / columns) * pitch];
    if (y + (partner === undefined ? 0 : size * LINE_HEIGHT) > side) return;
    pen.fillStyle = colour("ink");
    pen.fillText(line, x, y);
    pen.fillStyle = colour("real");
    pen.fillText(partner ?? "", x, y + size * LINE_HEIGHT);
  });
}
