import { formatCount } from "../common/format.ts";
import { paintScene } from "../plot/paint.ts";
import { imageSheet } from "../plot/paint-images.ts";
import type { Pen } from "../plot/scene.ts";
import { tilesAt } from "../plot/tiles.ts";
import type { Lab } from "../state/lab.ts";
import { colour, font } from "../ui/theme.ts";

const MARGIN = 16;
const TITLE = 28;
const TILE = 640;

function blank(width: number, height: number, zoom: number): Pen {
  const canvas = Object.assign(document.createElement("canvas"), { width: zoom * width, height: zoom * height });
  const pen = canvas.getContext("2d") as Pen;
  pen.scale(zoom, zoom);
  pen.fillStyle = colour("paper");
  pen.fillRect(0, 0, width, height);
  return pen;
}

/** Lays cells out two abreast, and paints each with the origin at its corner. */
function sheet<Cell>(cells: Cell[], [width, height]: number[], zoom: number, paint: (pen: Pen, cell: Cell) => void) {
  const columns = Math.min(2, cells.length);
  const rows = Math.ceil(cells.length / 2);
  const pen = blank(MARGIN + columns * (width + MARGIN), MARGIN + rows * (height + MARGIN), zoom);
  cells.forEach((cell, i) => {
    pen.save();
    pen.translate(MARGIN + (i % 2) * (width + MARGIN), MARGIN + (i >> 1) * (height + MARGIN));
    pen.fillStyle = colour("ink");
    paint(pen, cell);
    pen.restore();
  });
  return pen.canvas;
}

export function stageFigure(lab: Lab, step: number, zoom: number): HTMLCanvasElement {
  return sheet(tilesAt(lab, step), [TILE, TITLE + TILE], zoom, (pen, { title, scene }) => {
    pen.font = font(16, 600);
    pen.fillText(title, 0, 16, TILE - 130);
    pen.font = font(16);
    pen.textAlign = "right";
    pen.fillText(`step ${formatCount(scene.frames.at(-1)?.step ?? 0)}`, TILE, 16);
    pen.translate(0, TITLE);
    paintScene(pen, TILE, scene);
  });
}

export function samplesAlone(lab: Lab): HTMLCanvasElement {
  const { scene } = tilesAt(lab, lab.shownStep)[lab.selected];
  const frame = scene.frames.at(-1);
  if (frame && scene.space.kind === "images") {
    const images = imageSheet(frame.samples, scene.space.shape);
    const pen = blank(images.width, images.height, 1);
    pen.putImageData(images, 0, 0);
    return pen.canvas;
  }
  const pen = blank(TILE, TILE, 2);
  paintScene(pen, TILE, { ...scene, layers: ["generated"] });
  return pen.canvas;
}

/** The charts on the page, each with its title and legend. */
export function curvesFigure(): HTMLCanvasElement {
  const charts = [...document.querySelectorAll(".chart:has(canvas)")];
  const first = charts[0]?.querySelector("canvas");
  if (!first) throw new Error("there are no curves yet");
  const { clientWidth: width, clientHeight: height } = first;
  return sheet(charts, [width, 40 + height], 2, (pen, chart) => {
    pen.font = font(13, 600);
    pen.fillText(chart.ariaLabel ?? "", 0, 13);
    pen.font = font(11);
    const entries = [...chart.querySelectorAll(".legend li")];
    const room = Math.min(100, width / entries.length);
    entries.forEach((entry, i) => {
      pen.fillStyle = getComputedStyle(entry.children[0]).color;
      pen.fillText(`${entry.querySelector(".dashed") ? "╌" : "━"} ${entry.textContent}`, i * room, 31, room - 4);
    });
    pen.drawImage(chart.querySelector("canvas") as HTMLCanvasElement, 0, 40, width, height);
  });
}
