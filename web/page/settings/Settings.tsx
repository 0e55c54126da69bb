import { type Experiment, type Setting, settings } from "../../../pkg/saddle.js";
import { formatCount } from "../../common/format.ts";
import { OBJECTIVE_TITLES, type ObjectiveKind, presetOf, presetsFor, recipe } from "../../state/catalogue.ts";
import { describeEdit, settingEdits } from "../../state/experiments.ts";
import type { Lab } from "../../state/lab.ts";
import { Select } from "../../ui/fields.tsx";
import type { DialogName } from "../dialogs/Dialogs.tsx";
import { DataPicker } from "./DataPicker.tsx";
import { NetSettings } from "./NetSettings.tsx";
import { RunPicker } from "./RunPicker.tsx";
import { SettingField } from "./SettingField.tsx";

/** The settings that are on show before anything is unfolded. */
const MAIN = [
  "generator_optimizer.rate",
  "critic_optimizer.rate",
  "objective.lambda",
  "objective.mu",
  "objective.gamma",
  "seed",
];

const SCHEDULES: [Experiment["schedule"], string][] = [
  ["constant", "Constant"],
  ["linear", "Linear decay"],
  ["two_phase", "Two phases"],
];

const LATENTS: [Experiment["latent"]["kind"], string][] = [
  ["normal", "Normal"],
  ["uniform", "Uniform"],
  ["ball", "Offset ball"],
  ["centred_ball", "Centred ball"],
];

export function Settings({ lab, onOpen }: { lab: Lab; onOpen: (dialog: DialogName) => void }) {
  const { current } = lab;
  const { data, objective, seed } = current;
  const numbers = settings(current);
  const note = presetOf({ ...lab.experiments[lab.selected], edits: [] })?.note;
  const objectives = new Set([...presetsFor(data).map((preset) => preset.experiment.objective.kind), objective.kind]);
  const change = (some: Partial<Experiment>): void =>
    void lab.attempt(() => lab.replaceSelected({ ...current, ...some }));
  const field = (setting: Setting) => <SettingField key={setting.path} lab={lab} setting={setting} />;

  return (
    <section class="settings" aria-label="Settings">
      <div class="group stacked">
        <DataPicker lab={lab} onImport={() => onOpen("data")} />
        <button type="button" class="link" aria-haspopup="dialog" onClick={() => onOpen("draw")}>
          Draw your own
        </button>
        <Select<ObjectiveKind>
          label="Objective"
          value={objective.kind}
          options={[...objectives].map((kind) => [kind, OBJECTIVE_TITLES[kind]])}
          help={note}
          onChange={(kind) => lab.attempt(() => lab.replaceSelected(recipe(current, [kind], seed)))}
        />
      </div>
      <RunPicker lab={lab} />
      <div class="group">{MAIN.flatMap((main) => numbers.filter(({ path }) => path === main)).map(field)}</div>
      <Changes lab={lab} known={numbers} />
      <details>
        <summary>Networks</summary>
        <NetSettings lab={lab} net="generator" />
        <NetSettings lab={lab} net="critic" />
      </details>
      <details>
        <summary>All other settings</summary>
        <div class="group">
          <Select
            label="Schedule"
            help="How the learning rates fall as the run goes on."
            value={current.schedule}
            options={SCHEDULES}
            onChange={(schedule) => change({ schedule })}
          />
          <Select
            label="Noise"
            symbol="z"
            help="The distribution that the generator's input is drawn from."
            value={current.latent.kind}
            options={LATENTS}
            onChange={(kind) => change({ latent: { ...current.latent, kind } })}
          />
          {numbers.filter(({ path }) => !MAIN.includes(path)).map(field)}
        </div>
      </details>
      <button type="button" class="link" aria-haspopup="dialog" onClick={() => onOpen("json")}>
        Edit as JSON
      </button>
    </section>
  );
}

/** What was changed while training, and will replay. */
function Changes({ lab, known }: { lab: Lab; known: Setting[] }) {
  const experiment = lab.experiments[lab.selected];
  const edits = settingEdits(experiment);
  if (experiment.edits.length === 0) return null;
  return (
    <div class="group changes">
      <h2>Changes that replay</h2>
      <ul data-testid="changes">
        {edits.map((edit, index) => (
          <li key={index}>
            Step {formatCount(edit.step)}: {describeEdit(edit, known)}
          </li>
        ))}
        {edits.length < experiment.edits.length && <li>Updates of one net alone</li>}
      </ul>
      <button type="button" class="link" onClick={() => lab.replaceSelected({ ...experiment, edits: [] })}>
        Restart without them
      </button>
    </div>
  );
}
