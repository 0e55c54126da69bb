import { useEffect, useState } from "preact/hooks";
import { filesOfDrop } from "./import/drop.ts";

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") === true;

/** Takes files that are dropped anywhere, which the browser would leave the page for. Says if some are over it. */
export function useDrop(enabled: boolean, onDrop: (files: Promise<File[]>) => void): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    if (!enabled) return;
    const listening = new AbortController();
    const on = (
      type: "dragenter" | "dragleave" | "dragover" | "drop",
      act: (event: DragEvent) => void,
      capture = false,
    ) => addEventListener(type, (event) => hasFiles(event) && act(event), { signal: listening.signal, capture });
    on("dragenter", () => setDepth((old) => old + 1), true);
    on("dragleave", () => setDepth((old) => Math.max(0, old - 1)), true);
    on("drop", () => setDepth(0), true);
    on("dragover", (event) => event.preventDefault());
    on("drop", (event) => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      onDrop(filesOfDrop(event.dataTransfer as DataTransfer));
    });
    return () => listening.abort();
  }, [enabled]);
  return depth > 0;
}
