import { useEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../../common/format.ts";
import { formatBytes, formatDuration } from "../../common/units.ts";
import { download } from "../../export/download.ts";
import { messageOf } from "../../lib/errors.ts";
import { LASTING_SECONDS, MOST_BRIEF, type Recent } from "../../state/autosave.ts";
import { runLetter } from "../../state/experiments.ts";
import { liveFile, type RunFile, storedFile } from "../../state/run-files.ts";
import { storedBytes } from "../../state/store.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { useSignal } from "../../ui/hooks.ts";
import type { DialogProps } from "./props.ts";
import "./runs.css";

export function Runs({ lab, onClose }: DialogProps) {
  const [recents, setRecents] = useState<Recent[]>();
  const [error, setError] = useState<string>();
  const picker = useRef<HTMLInputElement>(null);
  const saves = useSignal(lab.autosave.changed);
  useEffect(() => void lab.autosave.list().then(setRecents), [saves]);

  const attempt = (action: () => Promise<unknown>): void => {
    setError(undefined);
    action().catch((thrown) => setError(messageOf(thrown)));
  };
  const isSeveral = lab.records.length > 1;
  const hand = ({ file, stem }: RunFile, letter = ""): void => download(file, stem + letter, "safetensors");
  const suffix = (index: number, several: boolean): string => (several ? `-${runLetter(index)}` : "");
  const downloadStored = async (id: string): Promise<void> => {
    const sitting = await lab.autosave.read(id);
    if (!sitting) throw new Error("This run is no longer in the browser's storage.");
    for (const index of sitting.snapshot.keys()) {
      const file = await storedFile(lab, sitting, index);
      if (file) hand(file, suffix(index, sitting.snapshot.length > 1));
    }
  };
  const leaveFor = (opening: Promise<void>): void => {
    void opening;
    onClose();
  };

  return (
    <Dialog title="Runs" onClose={onClose}>
      <div class="run-files">
        {lab.records.map((_, index) => (
          <button
            key={index}
            type="button"
            class="primary"
            onClick={() => attempt(async () => hand(await liveFile(lab, index), suffix(index, isSeveral)))}
          >
            {isSeveral ? `Save run ${runLetter(index)}` : "Save run file"}
          </button>
        ))}
        <button type="button" onClick={() => picker.current?.click()}>
          Open a run file
        </button>
        <input
          ref={picker}
          type="file"
          hidden
          accept=".safetensors"
          onChange={({ currentTarget: { files } }) => files?.[0] && leaveFor(lab.openRunFile(files[0]))}
        />
      </div>
      <small>
        A run file holds the nets, the optimisers and the curves{lab.runs?.sitting.data && <b>, and your data</b>}.
      </small>
      {error && <p role="alert">{error}</p>}
      <h3>Recent runs{recents?.length ? `, ${formatBytes(storedBytes(recents))}` : ""}</h3>
      <ul class="recents">
        {recents?.map((recent) => (
          <Row
            key={recent.id}
            recent={recent}
            isHere={recent.id === lab.runs?.sitting.id}
            onOpen={() => leaveFor(lab.openStored(recent.id))}
            onDownload={() => attempt(() => downloadStored(recent.id))}
            onDelete={() => attempt(() => lab.autosave.delete(recent.id))}
          />
        ))}
      </ul>
      <small>
        Runs are saved in this browser as they train. One that took {LASTING_SECONDS} seconds or more stays until you
        delete it; of briefer ones, the last {MOST_BRIEF} do.
      </small>
    </Dialog>
  );
}

interface RowProps {
  recent: Recent;
  isHere: boolean;
  onOpen: () => void;
  onDownload: () => void;
  onDelete: () => void;
}

function Row({ recent, isHere, onOpen, onDownload, onDelete }: RowProps) {
  const { title, step, spent, time, bytes, isOpen, isUnsaved } = recent;
  const [isDoubted, setDoubted] = useState(false);
  const facts = [
    `step ${formatCount(step)}`,
    spent >= 1 && formatDuration(spent),
    formatBytes(storedBytes([recent])),
    isOpen
      ? `open in ${isHere ? "this" : "another"} tab`
      : new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  ];
  return (
    <li>
      <div>
        <strong>{title}</strong>
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {isUnsaved && <small class="unsaved">Not saved: it ends with this tab unless you download it.</small>}
      </div>
      <button type="button" disabled={isHere} onClick={onOpen}>
        Open
      </button>
      <button type="button" disabled={bytes === 0} onClick={onDownload}>
        Download
      </button>
      <button
        type="button"
        class={isDoubted ? "unsaved" : undefined}
        disabled={isOpen}
        onClick={() => (isDoubted || spent < LASTING_SECONDS ? onDelete() : setDoubted(true))}
        onBlur={() => setDoubted(false)}
      >
        {isDoubted ? "Really delete" : "Delete"}
      </button>
    </li>
  );
}
