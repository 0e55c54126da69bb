// Canvases take turns. Without a GPU the browser fills in all that was drawn in a frame as one task, which stalls the page.

import { useLayoutEffect, useRef } from "preact/hooks";

/** Of drawing calls in one frame. Filling them in takes about twice as long again. */
const FRAME_MS = 4;

/** A canvas that asks again keeps its place. */
const waiting = new Map<object, () => void>();
let isAwaited = false;

function awaitFrame(): void {
  if (isAwaited || waiting.size === 0) return;
  isAwaited = true;
  requestAnimationFrame(drawSome);
}

async function drawSome(): Promise<void> {
  const end = performance.now() + FRAME_MS;
  try {
    for (const [canvas, draw] of waiting) {
      waiting.delete(canvas);
      // A chart draws in a microtask, which this waits for.
      await draw();
      if (performance.now() > end) break;
    }
  } finally {
    isAwaited = false;
    awaitFrame();
  }
}

/** Draws in one of the next frames, each time that an input has changed. */
export function useTurn(draw: () => void, inputs: unknown[]): void {
  const canvas = useRef(null);
  useLayoutEffect(() => {
    waiting.set(canvas, draw);
    awaitFrame();
  }, inputs);
  useLayoutEffect(() => () => void waiting.delete(canvas), []);
}
