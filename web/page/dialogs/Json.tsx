import { useState } from "preact/hooks";
import { resolve } from "../../../pkg/saddle.js";
import { messageOf } from "../../lib/errors.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import type { DialogProps } from "./props.ts";

/** One setting or layer a line. */
function pretty(experiment: object): string {
  const spell = (value: unknown): string =>
    Array.isArray(value) && value.length > 0
      ? `[\n    ${value.map((item) => JSON.stringify(item)).join(",\n    ")}\n  ]`
      : JSON.stringify(value);
  const lines = Object.entries(experiment).map(([key, value]) => `  "${key}": ${spell(value)}`);
  return `{\n${lines.join(",\n")}\n}`;
}

export function Json({ lab, onClose }: DialogProps) {
  const [text, setText] = useState(() => pretty(lab.experiments[lab.selected]));
  const [error, setError] = useState<string>();
  const apply = (): void => {
    try {
      lab.replaceSelected(resolve(JSON.parse(text)));
      onClose();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
  };
  return (
    <Dialog title="The experiment as JSON" wide onClose={onClose}>
      <textarea
        aria-label="Experiment"
        rows={24}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="dialog-foot">
        {error && <p role="alert">{error}</p>}
        <button type="button" class="primary" onClick={apply}>
          Train this
        </button>
      </div>
    </Dialog>
  );
}
