import { dataUrls } from "virtual:data-urls";
import workerUrl from "./worker.ts?worker&url";

const source = new URL(workerUrl, import.meta.url);

// A worker's script must be of the page's origin, though what it imports need not be.
const script =
  source.origin === location.origin
    ? source
    : URL.createObjectURL(new Blob([`import ${JSON.stringify(source)};`], { type: "text/javascript" }));

export function spawn(): Worker {
  const worker = new Worker(script, { type: "module" });
  worker.postMessage(dataUrls);
  return worker;
}
