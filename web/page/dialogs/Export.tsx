import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Kind } from "../../../pkg/saddle.js";
import { formatCount } from "../../common/format.ts";
import { curvesCsv, samplesCsv } from "../../export/csv.ts";
import { download, png } from "../../export/download.ts";
import { curvesFigure, samplesAlone, stageFigure } from "../../export/figures.ts";
import { imagesZip, type Job, linesText, MOST_SAMPLES, pointsCsv } from "../../export/samples.ts";
import { recordVideo } from "../../export/video.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Lab } from "../../state/lab.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { NumberField } from "../../ui/fields.tsx";
import type { DialogProps } from "./props.ts";
import "./export.css";

interface Format {
  title: string;
  help: string;
  stem: string;
  /** By default, from the media type. */
  extension?: string;
  make: (lab: Lab, job: Job) => Promise<Blob>;
}

const FORMATS: Format[] = [
  { title: "Curves as CSV", help: "Every value at every step, unsmoothed.", stem: "curves", make: curvesCsv },
  {
    title: "Curves as PNG",
    help: "The charts as they are now drawn.",
    stem: "curves",
    make: () => png(curvesFigure()),
  },
  {
    title: "Figure as PNG",
    help: "Every run with its layers and title.",
    stem: "figure",
    make: (lab) => png(stageFigure(lab, lab.shownStep, 2)),
  },
  { title: "Samples as CSV", help: "The generated samples on show, one a row.", stem: "samples", make: samplesCsv },
  {
    title: "Samples as PNG",
    help: "The selected run's samples alone; images at their own size.",
    stem: "samples",
    make: (lab) => png(samplesAlone(lab)),
  },
  {
    title: "Run as video",
    help: "The timeline from the start. Takes up to ten seconds.",
    stem: "run",
    make: recordVideo,
  },
];

/** Files of as many samples as the user asks for. */
const FRESH: Record<Kind, Format[]> = {
  images: [
    {
      title: "Generated images as ZIP",
      help: "A PNG for each, as the standard FID tools read them.",
      stem: "generated",
      make: (lab, job) => imagesZip(lab, "generated", job),
    },
    {
      title: "Real images as ZIP",
      help: "As many from the training set, or all of it, to compare them with.",
      stem: "real",
      make: (lab, job) => imagesZip(lab, "real", job),
    },
  ],
  text: [{ title: "Generated lines as text", help: "One a line.", stem: "lines", extension: "txt", make: linesText }],
  points: [{ title: "Generated points as CSV", help: "In the data's own units.", stem: "points", make: pointsCsv }],
};

function readCount(text: string, kind: Kind): number {
  const count = /^(\d+|\d{1,3}(,\d{3})+)$/.test(text.trim()) ? Number(text.replaceAll(",", "")) : 0;
  if (count >= 1 && count <= MOST_SAMPLES[kind]) return count;
  throw new Error(`the number of samples must be a whole number from 1 to ${formatCount(MOST_SAMPLES[kind])}`);
}

export function Export({ lab, onClose }: DialogProps) {
  const [busy, setBusy] = useState<Format>();
  const [error, setError] = useState<string>();
  const [count, setCount] = useState("10000");
  const [progress, setProgress] = useState<[done: number, total: number]>();
  const work = useRef<AbortController>(null);
  useLayoutEffect(() => () => work.current?.abort(), []);
  const kind = lab.records[lab.selected]?.info.kind;

  const save = async (format: Format): Promise<void> => {
    if (busy) return;
    work.current = new AbortController();
    const { signal } = work.current;
    setBusy(format);
    setError(undefined);
    try {
      if (!kind) throw new Error("there is no run yet");
      const isFresh = FRESH[kind].includes(format);
      const step = lab.shownStep;
      const job: Job = {
        count: isFresh ? readCount(count, kind) : 0,
        signal,
        onProgress: (...now) => setProgress(now),
      };
      const file = await format.make(lab, job);
      download(file, `saddle-${format.stem}-${isFresh ? lab.records[lab.selected].step : step}`, format.extension);
    } catch (thrown) {
      if (!signal.aborted) setError(`${format.title}: ${messageOf(thrown)}`);
    }
    setBusy(undefined);
    setProgress(undefined);
  };
  const choices = (formats: Format[]) => (
    <ul class="choices">
      {formats.map((format) => (
        <li key={format.title}>
          <button type="button" aria-disabled={busy !== undefined} onClick={() => save(format)}>
            <strong>{format.title}</strong>
            <small>{busy === format ? "Working…" : format.help}</small>
          </button>
        </li>
      ))}
    </ul>
  );
  return (
    <Dialog title="Export" onClose={onClose}>
      {kind && (
        <>
          <NumberField
            label="Number of samples"
            help="From the selected run as it is now. Making them pauses it."
            value={count}
            onCommit={setCount}
          />
          {choices(FRESH[kind])}
        </>
      )}
      {progress && (
        <div class="export-progress">
          <progress aria-label="Samples made" value={progress[0]} max={progress[1]} />
          <small>{progress.map(formatCount).join(" of ")}</small>
          <button type="button" onClick={() => work.current?.abort()}>
            Cancel
          </button>
        </div>
      )}
      {error && <p role="alert">{error}</p>}
      <hr class="export-rule" />
      {choices(FORMATS)}
    </Dialog>
  );
}
