// The parts of the page that the first step does not need are fetched after it.

import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../lib/errors.ts";
import type { Lab } from "../state/lab.ts";
import { useImport } from "../ui/hooks.ts";

const LONGEST_WAIT_MS = 1000;

export function usePart<Module>(lab: Lab, load: () => Promise<Module>, needed: boolean, onError?: () => void) {
  return useImport(load, needed, (error) => {
    onError?.();
    lab.showError(`Part of the page could not be loaded: ${messageOf(error)}`);
  });
}

/** True from when the runs are first under way, or after a second of waiting for that. */
export function useUnderWay(lab: Lab): boolean {
  const [underWay, setUnderWay] = useState(false);
  useEffect(() => {
    if (underWay) return;
    const check = (): void => setUnderWay((was) => was || lab.isUnderWay);
    const timer = setTimeout(() => setUnderWay(true), LONGEST_WAIT_MS);
    const stops = [lab.progressed.listen(check), lab.changed.listen(check), () => clearTimeout(timer)];
    check();
    return () => {
      for (const stop of stops) stop();
    };
  }, [underWay]);
  return underWay;
}
