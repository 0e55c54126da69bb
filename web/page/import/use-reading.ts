import { useLayoutEffect, useState } from "preact/hooks";
import type { DataReading } from "../../lib/read.ts";
import type { Failure, News, Order } from "./worker.ts";

export interface ReadingState {
  /** The latest that was read from these files, which stays while other options are tried. */
  reading?: DataReading;
  /** The share that is done, for as long as files are being read. */
  share?: number;
  failure?: Failure;
}

/** Reads the files in a worker, and again whenever they or the options change. */
export function useReading({ files, options, needed }: Order): ReadingState {
  const [state, setState] = useState<ReadingState>({});
  useLayoutEffect(() => setState({}), [files]);
  useLayoutEffect(() => {
    if (files.length === 0) return;
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const hear = (news: News): void => {
      setState(({ reading }) => ({ reading, ...news }));
      if (!("share" in news)) worker.terminate();
    };
    worker.onmessage = ({ data }: MessageEvent<News>) => hear(data);
    worker.onerror = (event) => {
      event.preventDefault();
      hear({ failure: { message: `The files could not be read: ${event.message ?? "the reader did not load"}` } });
    };
    worker.postMessage({ files, options, needed } satisfies Order);
    hear({ share: 0 });
    return () => worker.terminate();
  }, [files, options]);
  return state;
}
