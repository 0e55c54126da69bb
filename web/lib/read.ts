import type { Host, ReadReport, ReadSettings } from "../../pkg/extras.js";
import { invalidInput } from "./errors.ts";
import { loadExtras } from "./extras.ts";
import { decodeImage } from "./read-image.ts";
import type { OwnData } from "./trainer.ts";

export type { ReadReport };

/** Whatever is left out is taken from the files. */
export interface ReadOptions extends Omit<ReadSettings, "size"> {
  /** The side, or the height and width, that images are cropped and scaled to. */
  size?: number | ReadSettings["size"];
  /** Gives pixels and token ids as a Uint8Array, in a quarter of the memory. */
  bytes?: boolean;
  /** Is told the share of the work that is done. */
  onProgress?: (share: number) => void;
}

export interface DataReading<Values = OwnData["values"]> extends Omit<OwnData, "values"> {
  values: Values;
  source: string;
  report: ReadReport;
}

/** So many values are converted between pauses, in which a page can draw. */
const SLICE = 1 << 22;

async function widened(bytes: Uint8Array, levels: Float32Array): Promise<Float32Array> {
  const numbers = new Float32Array(bytes.length);
  for (let start = 0; start < bytes.length; start += SLICE) {
    const end = Math.min(start + SLICE, bytes.length);
    for (let i = start; i < end; i++) numbers[i] = levels[bytes[i]];
    if (end < bytes.length) await new Promise((resume) => setTimeout(resume));
  }
  return numbers;
}

/**
 * Reads points, images or text from the user's files, to be given to `Trainer.create` as `data`. If they hold more
 * than a run can take, the error's `fits` is the greatest `limit` that it can.
 */
export function readData(
  files: Iterable<File>,
  options?: ReadOptions & { bytes?: false },
): Promise<DataReading<Float32Array>>;
export function readData(files: Iterable<File>, options: ReadOptions): Promise<DataReading>;
export async function readData(given: Iterable<File>, options: ReadOptions = {}): Promise<DataReading> {
  const files = Symbol.iterator in Object(given) ? [...given] : undefined;
  if (!files?.every((file) => typeof file?.name === "string" && typeof file.slice === "function")) {
    throw invalidInput("files: must be a list of File objects");
  }
  const { bytes, onProgress, size, ...settings } = options;
  const { readFiles, greyLevels } = await loadExtras();
  const host: Host = {
    async read(index, start, end) {
      const file = files[index];
      // A slice is one more request to the browser, which tells over many small files.
      return new Uint8Array(await (end - start === file.size ? file : file.slice(start, end)).arrayBuffer());
    },
    decode: decodeImage,
    progress: (share) => onProgress?.(share),
  };
  const reading = await readFiles(
    files.map((file) => file.webkitRelativePath || file.name),
    Float64Array.from(files, (file) => file.size),
    { ...settings, size: typeof size === "number" ? [size, size] : size },
    host,
  );
  if (bytes || reading.values instanceof Float32Array) return reading;
  const levels = reading.alphabet === undefined ? greyLevels() : Float32Array.from(Array(256).keys());
  return { ...reading, values: await widened(reading.values, levels) };
}
