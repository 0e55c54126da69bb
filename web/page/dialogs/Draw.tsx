import type { TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../lib/errors.ts";
import { Canvas } from "../../plot/Canvas.tsx";
import { across, down, type Pen } from "../../plot/scene.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { colour } from "../../ui/theme.ts";
import { EXTENT } from "../../worker/protocol.ts";
import { changeData } from "../settings/change-data.ts";
import type { DialogProps } from "./props.ts";

type Point = [x: number, y: number];

const MOST_POINTS = 4096;
/** Points are laid this far apart, so that a stroke's weight is its length and not its slowness. */
const SPACING = 0.02;
const KEY_STEP = 0.05;
const KEYS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const snap = (x: number): number => Math.round(100 * Math.max(-1, Math.min(1, x))) / 100;

/** The points after `from` on the way to `to`. */
function pointsBetween([x0, y0]: Point, [x1, y1]: Point): Point[] {
  const share = SPACING / Math.hypot(x1 - x0, y1 - y0);
  return Array.from({ length: Math.floor(1 / share) }, (_, i) => [
    snap(x0 + (i + 1) * share * (x1 - x0)),
    snap(y0 + (i + 1) * share * (y1 - y0)),
  ]);
}

export function Draw({ lab, onClose }: DialogProps) {
  const { data } = lab.current;
  const before = typeof data === "object" && "drawing" in data ? data.drawing : undefined;
  const [strokes, setStrokes] = useState<Point[][]>(before ? [before.points] : []);
  const [spread, setSpread] = useState(before?.spread ?? 0.03);
  const [cursor, setCursor] = useState<Point>();
  const [error, setError] = useState<string>();
  const pressed = useRef(false);
  const points = strokes.flat().slice(0, MOST_POINTS);

  const begin = (point: Point): void => setStrokes((old) => [...old, [point]]);
  const extend = (point: Point): void =>
    setStrokes((old) => {
      const stroke = old[old.length - 1];
      return old.with(-1, [...stroke, ...pointsBetween(stroke[stroke.length - 1], point)]);
    });
  const under = ({ currentTarget, clientX, clientY }: TargetedPointerEvent<HTMLElement>): Point => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    return [snap(EXTENT * ((2 * (clientX - left)) / width - 1)), snap(EXTENT * (1 - (2 * (clientY - top)) / width))];
  };
  const steer = (event: KeyboardEvent): void => {
    const from = cursor ?? [0, 0];
    const move = event.key === " " ? [0, 0] : KEYS[event.key];
    if (!move) return;
    event.preventDefault();
    const to: Point = [snap(from[0] + KEY_STEP * move[0]), snap(from[1] + KEY_STEP * move[1])];
    if (event.key === " " || event.shiftKey) begin(from);
    if (event.shiftKey) extend(to);
    setCursor(to);
  };
  const train = (): void => {
    try {
      changeData(lab, { data: { drawing: { points, spread } } });
      onClose();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
  };

  return (
    <Dialog title="Draw a distribution" onClose={onClose}>
      <p>
        Draw with a mouse or a finger. By keyboard, the arrows move, Space makes a dot and Shift with an arrow a line.
      </p>
      <div class="drawing">
        <Canvas
          role="application"
          aria-label="Drawing"
          tabIndex={0}
          inputs={[strokes, spread, cursor]}
          paint={(pen, side) => paintDrawing(pen, side, points, spread, cursor)}
          onKeyDown={steer}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            pressed.current = true;
            begin(under(event));
          }}
          onPointerMove={(event) => pressed.current && extend(under(event))}
          onLostPointerCapture={() => {
            pressed.current = false;
          }}
        />
      </div>
      <div class="dialog-foot">
        {error && <p role="alert">{error}</p>}
        {points.length === MOST_POINTS && <p role="alert">The drawing is full: it holds {MOST_POINTS} points.</p>}
        <label>
          Spread
          <input
            type="range"
            min="0.01"
            max="0.1"
            step="0.005"
            value={spread}
            onInput={(event) => setSpread(event.currentTarget.valueAsNumber)}
          />
        </label>
        <button type="button" disabled={points.length === 0} onClick={() => setStrokes(strokes.slice(0, -1))}>
          Undo
        </button>
        <button type="button" disabled={points.length === 0} onClick={() => setStrokes([])}>
          Clear
        </button>
        <button type="button" class="primary" disabled={points.length === 0} onClick={train}>
          Train on it
        </button>
      </div>
    </Dialog>
  );
}

function paintDrawing(pen: Pen, side: number, points: Point[], spread: number, cursor?: Point): void {
  const circle = ([x, y]: Point, radius: number): void => {
    pen.beginPath();
    pen.arc(across(x, side), down(y, side), radius, 0, 2 * Math.PI);
  };
  pen.strokeStyle = colour("line");
  pen.strokeRect(across(-1, side), down(1, side), side / EXTENT, side / EXTENT);
  pen.fillStyle = colour("real", 0.25);
  for (const point of points) {
    circle(point, (spread * side) / EXTENT);
    pen.fill();
  }
  if (!cursor) return;
  pen.strokeStyle = colour("ink");
  circle(cursor, 6);
  pen.stroke();
}
