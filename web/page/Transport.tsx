import type { ComponentChildren } from "preact";
import { formatCount } from "../common/format.ts";
import type { Lab } from "../state/lab.ts";
import { readSpeed, wholeNumber } from "../state/link.ts";
import { NumberField, Select } from "../ui/fields.tsx";
import { useSignal } from "../ui/hooks.ts";
import { Icon } from "../ui/Icon.tsx";

const RATES = [3, 10, 30, 100, 300, 1000];

export function Transport({ lab, children }: { lab: Lab; children: ComponentChildren }) {
  const { speed } = lab.view;
  const rates = typeof speed === "number" ? [...new Set([...RATES, speed])].sort((a, b) => a - b) : RATES;
  const stuck = lab.records.every((record) => record.error);
  return (
    <section class="transport" aria-label="Training" role={lab.view.embed && "group"}>
      <div class="cluster">
        <button
          type="button"
          class="primary play"
          disabled={stuck}
          onClick={() => (lab.playing ? lab.pause() : lab.play())}
        >
          <Icon name={lab.playing ? "pause" : "play"} />
          {lab.pausing ? "Pausing" : lab.playing ? "Pause" : "Play"}
        </button>
        <button type="button" onClick={() => lab.reset()}>
          <Icon name="reset" />
          Reset
        </button>
        <StepCount lab={lab} />
      </div>
      <fieldset class="joined" aria-label="Single updates" disabled={stuck}>
        <button type="button" title="Update the critic, then the generator" onClick={() => lab.move("step")}>
          Step
        </button>
        <button type="button" title="Update the critic alone" onClick={() => lab.move("critic")}>
          Critic only
        </button>
        <button type="button" title="Update the generator alone" onClick={() => lab.move("generator")}>
          Generator only
        </button>
        <button
          type="button"
          aria-pressed={lab.phase !== undefined}
          onClick={() => (lab.phase ? lab.endSlowMotion() : lab.nextPhase())}
        >
          Slow motion
        </button>
      </fieldset>
      <div class="cluster">
        <Select
          label="Speed"
          value={String(speed)}
          options={[
            ["ease", "Slow at first"],
            ...rates.map((rate): [string, string] => [String(rate), `${formatCount(rate)} steps/s`]),
            ["max", "Full speed"],
          ]}
          onChange={(chosen) => lab.setView({ speed: readSpeed(chosen) })}
        />
        <NumberField
          label="Stop at"
          value={String(lab.stop)}
          onCommit={(text) => lab.attempt(() => lab.setView({ stop: text ? wholeNumber("Stop at", text) : undefined }))}
        />
        {children}
      </div>
    </section>
  );
}

export function StepCount({ lab }: { lab: Lab }) {
  useSignal(lab.progressed);
  return (
    <p class="step-count">
      step <b data-testid="step">{lab.step}</b>
    </p>
  );
}
