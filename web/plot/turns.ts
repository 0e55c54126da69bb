// Canvases take turns. Without a GPU the browser fills in all that was drawn in a frame as one task, which stalls the page.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Of drawing calls in one frame. Filling them in takes about twice as long again. */
const FRAME_MS = 4;

/** A canvas that asks again keeps its place. */
const waiting = new Map<HTMLElement, () => void>();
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
      canvas.toggleAttribute("data-stale", false);
      // A chart draws in a microtask, which this waits for.
      await draw();
      if (performance.now() > end) break;
    }
  } finally {
    isAwaited = false;
    awaitFrame();
  }
}

/** Draws in one of the next frames, each time that an input has changed. Until then the element has `data-stale`. */
export function useTurn(canvas: RefObject<HTMLElement | null>, draw: () => void, inputs: unknown[]): void {
  useLayoutEffect(() => {
    if (!canvas.current) return;
    canvas.current.toggleAttribute("data-stale", true);
    waiting.set(canvas.current, draw);
    awaitFrame();
  }, inputs);
}
