import { race } from "../../state/catalogue.ts";
import { runLetter } from "../../state/experiments.ts";
import type { Lab } from "../../state/lab.ts";
import { MOST_RUNS } from "../../state/link.ts";
import { Toggle } from "../../ui/fields.tsx";
import { runColour } from "../../ui/theme.ts";

/** Adds, removes and picks the runs that are compared. */
export function RunPicker({ lab }: { lab: Lab }) {
  const { experiments, selected } = lab;
  const add = (): void => {
    lab.restart([...experiments, lab.current]);
    lab.select(experiments.length);
  };
  return (
    <div class="group runs">
      {experiments.length > 1 && (
        <fieldset aria-label="The run to set">
          {experiments.map((_, run) => (
            <Toggle
              key={run}
              label={`Run ${runLetter(run)}`}
              swatch={runColour(run)}
              on={run === selected}
              onToggle={() => lab.select(run)}
            />
          ))}
        </fieldset>
      )}
      <div class="cluster">
        {experiments.length < MOST_RUNS && (
          <button type="button" title="Add a copy of this run, to change and compare" onClick={add}>
            Add a run
          </button>
        )}
        {experiments.length > 1 && (
          <button type="button" onClick={() => lab.restart(experiments.toSpliced(selected, 1))}>
            Remove {runLetter(selected)}
          </button>
        )}
        <button
          type="button"
          title="Four methods on this data and seed"
          onClick={() => lab.attempt(() => lab.restart(race(lab.current), { lesson: undefined }))}
        >
          Race four
        </button>
      </div>
    </div>
  );
}
