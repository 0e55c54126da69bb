import { dataUrls } from "virtual:data-urls";
import { messageOf } from "./errors.ts";

/** `totalBytes` is 0 where the server does not say. */
export type OnProgress = (loadedBytes: number, totalBytes: number) => void;

/** Fetches and gunzips a bundled data set. */
export async function fetchBundled(file: string, onProgress?: OnProgress): Promise<Uint8Array> {
  try {
    const response = await fetch(dataUrls[file]);
    if (!response.ok || !response.body) throw new Error(`status ${response.status} ${response.statusText}`.trim());
    const total = Number(response.headers.get("content-length"));
    let loaded = 0;
    onProgress?.(loaded, total);
    const counted = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
      transform(chunk, controller) {
        loaded += chunk.length;
        // A server that compresses the file again states the smaller length.
        onProgress?.(loaded, total && Math.max(total, loaded));
        controller.enqueue(chunk);
      },
    });
    const unzipped = response.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(unzipped).arrayBuffer());
  } catch (cause) {
    throw new Error(`data: ${file} could not be loaded (${messageOf(cause)})`, { cause });
  }
}
