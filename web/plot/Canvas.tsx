import type { CanvasHTMLAttributes } from "preact";
import { useRef } from "preact/hooks";
import { useSignal, useWidth } from "../ui/hooks.ts";
import { themeChanged } from "../ui/theme.ts";
import type { Pen } from "./scene.ts";
import { useTurn } from "./turns.ts";

interface Props extends CanvasHTMLAttributes<HTMLCanvasElement> {
  /** Paints in CSS pixels. */
  paint: (pen: Pen, side: number) => void;
  /** It is painted again when one of these changes. */
  inputs: unknown[];
}

/** A square canvas as wide as its container, sharp at any pixel ratio. */
export function Canvas({ paint, inputs, ...attributes }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const side = useWidth(canvas);
  const theme = useSignal(themeChanged);
  const draw = (): void => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || side === 0) return;
    const pixels = Math.round(side * Math.min(devicePixelRatio, 2));
    if (pen.canvas.width !== pixels || pen.canvas.height !== pixels) {
      pen.canvas.width = pixels;
      pen.canvas.height = pixels;
    }
    pen.setTransform(pixels / side, 0, 0, pixels / side, 0, 0);
    pen.clearRect(0, 0, side, side);
    paint(pen, side);
  };
  useTurn(canvas, draw, [side, theme, ...inputs]);
  return <canvas ref={canvas} class="square-canvas" {...attributes} />;
}
