import { colour } from "../ui/theme.ts";
import { inViewUnits } from "./axes.ts";
import { paintImages } from "./paint-images.ts";
import { paintLine } from "./paint-line.ts";
import { paintPairs } from "./paint-pairs.ts";
import { paintPlane } from "./paint-plane.ts";
import { paintText } from "./paint-text.ts";
import type { Pen, Scene } from "./scene.ts";

/** Paints a scene on the square from (0, 0) to (side, side). */
export function paintScene(pen: Pen, side: number, scene: Scene): void {
  pen.save();
  pen.beginPath();
  pen.rect(0, 0, side, side);
  pen.clip();
  pen.fillStyle = colour("paper");
  pen.fillRect(0, 0, side, side);
  const { kind, shape } = scene.space;
  if (kind === "images") paintImages(pen, side, scene);
  else if (kind === "text") paintText(pen, side, scene);
  else if (shape[0] > 2) paintPairs(pen, side, scene);
  else if (shape[0] === 2) paintPlane(pen, side, inViewUnits(scene));
  else paintLine(pen, side, inViewUnits(scene));
  pen.restore();
}
