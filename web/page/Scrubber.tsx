import { formatCount } from "../common/format.ts";
import { firstAbove } from "../common/search.ts";
import type { Lab } from "../state/lab.ts";
import { useSignal } from "../ui/hooks.ts";

/** Goes back through the frames that the timeline has kept. */
export function Scrubber({ lab }: { lab: Lab }) {
  useSignal(lab.progressed);
  const frames = lab.records.find((record) => record.step === lab.step)?.timeline.frames ?? [];
  const last = Math.max(0, frames.length - 1);
  const index = Math.max(0, firstAbove(frames.length, (i) => frames[i].step, lab.shownStep) - 1);
  const shown = `step ${formatCount(frames[index]?.step ?? 0)}`;
  return (
    <div class="scrubber">
      <span aria-hidden="true">Timeline</span>
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={shown}
        min="0"
        max={last}
        value={index}
        onInput={({ currentTarget }) =>
          lab.scrub(currentTarget.valueAsNumber < last ? frames[currentTarget.valueAsNumber].step : undefined)
        }
      />
      <span class="shown" data-testid="shown">
        {shown}
      </span>
    </div>
  );
}
