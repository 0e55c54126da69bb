import { useLayoutEffect, useState } from "preact/hooks";
import type { Experiment } from "../../../pkg/saddle.js";
import { formatCount } from "../../common/format.ts";
import { messageOf } from "../../lib/errors.ts";
import type { ReadOptions } from "../../lib/read.ts";
import type { OwnData } from "../../lib/trainer.ts";
import { Choices } from "./Choices.tsx";
import "./import.css";
import { Picker } from "./Picker.tsx";
import { Preview } from "./Preview.tsx";
import { Report } from "./Report.tsx";
import { useReading } from "./use-reading.ts";

interface Props {
  files?: File[];
  /** What a link or a preset is waiting for. Its shape is the default. */
  needed?: { data: Experiment["data"]; source?: string };
  /** May throw if the data does not fit the run. */
  onUse: (data: OwnData) => void;
}

/** The body of the dialog in which users bring their data, and see how it was read before they train on it. */
export function Import({ files: given, needed, onUse }: Props) {
  const [{ files, options }, setOrder] = useState({ files: given ?? [], options: {} as ReadOptions });
  const pick = (picked: File[]): void => setOrder({ files: picked, options: {} });
  const change = (changes: ReadOptions): void => {
    const kept = Object.entries({ ...options, ...changes }).filter(([, value]) => value !== undefined);
    setOrder({ files, options: Object.fromEntries(kept) });
  };
  useLayoutEffect(() => {
    if (given && given !== files) pick(given);
  }, [given]);
  const { reading, share, failure } = useReading({ files, options, needed: needed?.data });
  const ready = share === undefined && !failure ? reading : undefined;
  const [misfit, setMisfit] = useState<string>();
  useLayoutEffect(() => setMisfit(undefined), [files, options]);
  const use = (): void => {
    if (!ready) return;
    const { report: _, ...data } = ready;
    try {
      onUse(data);
    } catch (thrown) {
      setMisfit(messageOf(thrown));
    }
  };

  return (
    <div class="import">
      <Picker isCompact={files.length > 0} onPick={pick} />
      {share !== undefined && <progress aria-label="Reading" value={share} />}
      {failure && (
        <div class="import-failure">
          <p role="alert">{failure.message}</p>
          {failure.fits !== undefined && (
            <button type="button" onClick={() => change({ limit: failure.fits })}>
              Take the first {formatCount(failure.fits)}
            </button>
          )}
        </div>
      )}
      {(reading || failure) && (
        <div class="import-body">
          {reading && <Preview reading={reading} isStale={!ready} />}
          <div class="import-details">
            {ready && <Report reading={ready} expected={needed?.source} />}
            <Choices options={options} reading={reading} failure={failure} onChange={change} />
          </div>
        </div>
      )}
      {files.length > 0 && (
        <div class="dialog-foot">
          {misfit && <p role="alert">{misfit}</p>}
          <button type="button" class="primary" disabled={!ready} onClick={use}>
            Train on it
          </button>
        </div>
      )}
    </div>
  );
}
