import { useLayoutEffect, useState } from "preact/hooks";
import { rest } from "../../common/rest.ts";
import type { DataReading } from "../../lib/read.ts";
import type { Failure, News, Order } from "./worker.ts";

export interface ReadingState {
  /** The latest that was read from these files, which stays while other options are tried. */
  reading?: DataReading;
  /** The share that is done, for as long as files are being read. */
  share?: number;
  failure?: Failure;
}

const FILES_AT_ONCE = 100;

/** The browser looks each file up as it is sent, so a large folder in one message would freeze the page. */
async function send(worker: Worker, { files, ...order }: Order, signal: AbortSignal): Promise<void> {
  for (let at = 0; at < files.length && !signal.aborted; at += FILES_AT_ONCE) {
    worker.postMessage(files.slice(at, at + FILES_AT_ONCE));
    await rest(0);
  }
  worker.postMessage(order);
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
    const ended = new AbortController();
    void send(worker, { files, options, needed }, ended.signal);
    hear({ share: 0 });
    return () => {
      ended.abort();
      worker.terminate();
    };
  }, [files, options]);
  return state;
}
