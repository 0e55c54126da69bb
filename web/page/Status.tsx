import { formatCount, formatValue } from "../common/format.ts";
import type { Lab } from "../state/lab.ts";
import { lastingLink } from "../state/link.ts";
import { BACKENDS } from "../state/view.ts";
import { Select } from "../ui/fields.tsx";
import { useSignal } from "../ui/hooks.ts";
import type { DialogName } from "./dialogs/Dialogs.tsx";
import { StepCount } from "./Transport.tsx";

export function Status({ lab, onOpen }: { lab: Lab; onOpen: (dialog: DialogName) => void }) {
  const info = lab.records[0]?.info;
  return (
    <footer class="status">
      <Select
        label="Back end"
        value={lab.view.backend}
        options={Object.entries(BACKENDS) as [keyof typeof BACKENDS, string][]}
        onChange={(backend) => lab.restart(lab.experiments, { backend })}
      />
      <Rate lab={lab} />
      {info && (
        <p>
          Training on <b data-testid="backend">{BACKENDS[info.backend]}</b>{" "}
          <span data-testid="adapter">({info.adapter})</span>
          {info.fallback && <span data-testid="fallback">. {info.fallback}.</span>}
        </p>
      )}
      {info?.fallback && (
        <button type="button" class="link" onClick={() => onOpen("device")}>
          How to get WebGPU
        </button>
      )}
      <Saved lab={lab} onClick={() => onOpen("runs")} />
    </footer>
  );
}

function Saved({ lab, onClick }: { lab: Lab; onClick: () => void }) {
  useSignal(lab.autosave.changed);
  const step = lab.runs && lab.autosave.storedStep(lab.runs.sitting);
  return (
    <button type="button" class="link saved" data-testid="saved" aria-haspopup="dialog" onClick={onClick}>
      {step === undefined ? "Nothing to save yet" : step === null ? "Not saved" : `Saved at step ${formatCount(step)}`}
    </button>
  );
}

function Rate({ lab }: { lab: Lab }) {
  useSignal(lab.progressed, 500);
  return (
    <span class="rate">
      <b data-testid="rate">{formatValue(lab.runs?.meter.rate)}</b> steps/s
    </span>
  );
}

export function EmbedCredit({ lab }: { lab: Lab }) {
  const whole = lastingLink({ ...lab.setup, view: { ...lab.view, embed: undefined } });
  return (
    <footer class="status">
      {!lab.view.embed?.includes("controls") && <StepCount lab={lab} />}
      <a href={whole} target="_blank" rel="noopener">
        Open in Saddle
      </a>
    </footer>
  );
}
