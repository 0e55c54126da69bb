import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useReducer, useState } from "preact/hooks";
import type { Signal } from "../common/signal.ts";

/** Renders again when the signal fires, at most once in `interval` ms. Returns a count of those renders. */
export function useSignal(signal: Signal, interval = 0): number {
  const [count, bump] = useReducer<number, void>((sofar) => sofar + 1, 0);
  useLayoutEffect(() => {
    if (interval === 0) return signal.listen(bump);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = signal.listen(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        bump();
      }, interval);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [signal, interval]);
  return count;
}

/** An element's width in CSS pixels; 0 until it is laid out. */
export function useWidth(element: RefObject<Element | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry.contentRect.width)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** A module that is fetched only once it is needed. */
export function useImport<Module>(load: () => Promise<Module>, needed: boolean, onError: (error: unknown) => void) {
  const [module, setModule] = useState<Module>();
  useEffect(() => {
    if (needed) load().then(setModule, onError);
  }, [needed]);
  return module;
}
