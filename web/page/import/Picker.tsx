import type { TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../lib/errors.ts";
import { filesOfDrop } from "./drop.ts";

const FORMATS = [
  ["Points", "a CSV, TSV or .npy table, or one picture as a density"],
  ["Images", "files, a folder or a zip; IDX, CIFAR binary or .npy, gzipped or not"],
  ["Text", "a file with one sample on each line"],
];

interface Props {
  isCompact: boolean;
  onPick: (files: File[]) => void;
}

/** Takes files or a folder, from a picker or a drop. */
export function Picker({ isCompact, onPick }: Props) {
  const [isOver, setOver] = useState(false);
  const [error, setError] = useState<string>();
  const take = (files: File[]): void => {
    setError(files.length === 0 ? "There are no files in that." : undefined);
    if (files.length > 0) onPick(files);
  };
  const choose = ({ currentTarget }: TargetedEvent<HTMLInputElement>): void => {
    take([...(currentTarget.files ?? [])]);
    // So that the same file can be chosen again once it has been mended.
    currentTarget.value = "";
  };
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    setOver(false);
    if (event.dataTransfer) filesOfDrop(event.dataTransfer).then(take, (thrown) => setError(messageOf(thrown)));
  };
  const hover = (event: DragEvent): void => {
    event.preventDefault();
    setOver(true);
  };

  return (
    <section
      class="import-picker"
      aria-label="Files"
      data-compact={isCompact}
      data-over={isOver}
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      {!isCompact && (
        <dl>
          {FORMATS.map(([kind, formats]) => (
            <div key={kind}>
              <dt>{kind}</dt>
              <dd>{formats}</dd>
            </div>
          ))}
        </dl>
      )}
      <div class="cluster">
        <label class="button">
          Choose files
          <input class="unseen" type="file" multiple onChange={choose} />
        </label>
        <label class="button">
          Choose a folder
          <input class="unseen" type="file" {...{ webkitdirectory: true }} onChange={choose} />
        </label>
      </div>
      <small>Or drop them here. They never leave this browser.</small>
      {error && <p role="alert">{error}</p>}
    </section>
  );
}
