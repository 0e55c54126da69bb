import { decode } from "../../../pkg/saddle.js";
import type { DataReading } from "../../lib/read.ts";
import { Canvas } from "../../plot/Canvas.tsx";
import { paintPoints, paintSheet } from "./paint.ts";

const SHOWN_LINES = 16;

/** The first lines, the first images, or a scatter of the first two columns. */
export function Preview({ reading, isStale }: { reading: DataReading; isStale: boolean }) {
  const { shape, values, alphabet } = reading;
  const lines = alphabet && decode(Float32Array.from(values.subarray(0, SHOWN_LINES * shape[1])), shape[1], alphabet);
  const [what, paint] = shape.length === 4 ? ["images", paintSheet] : ["points", paintPoints];
  return (
    <div class="import-preview" data-stale={isStale}>
      {lines ? (
        <pre>{lines.join("\n")}</pre>
      ) : (
        <Canvas
          role="img"
          aria-label={`Preview of the ${what}`}
          inputs={[reading]}
          paint={(pen, side) => paint(pen, side, reading)}
        />
      )}
    </div>
  );
}
