import { useId, useMemo } from "preact/hooks";
import { formatSetting } from "../../common/format.ts";
import { shownPresets } from "../../state/catalogue.ts";
import { Select } from "../../ui/fields.tsx";
import { type AxisDraft, baseOf, choicesFor, type Draft } from "./draft.ts";

const AXIS_LABELS = [
  ["Vary", "Values"],
  ["Also vary", "Its values"],
];

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  onInput: (text: string) => void;
}

function TextField({ label, onInput, ...input }: TextProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        autocomplete="off"
        {...input}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

/** A base that cannot be read offers nothing; starting the sweep says what is wrong with it. */
function offeredFor(draft: Draft): ReturnType<typeof choicesFor> {
  try {
    return choicesFor(baseOf(draft));
  } catch {
    return [];
  }
}

export function SweepForm({ draft, onChange }: { draft: Draft; onChange: (draft: Draft) => void }) {
  const offered = useMemo(() => offeredFor(draft), [draft.preset, draft.link]);
  const change = (part: Partial<Draft>): void => onChange({ ...draft, ...part });

  const axisFields = (axis: AxisDraft, k: number) => {
    const options = new Map(offered.map(({ path, label }) => [path, label]));
    // A link can name any number in the experiment.
    if (axis.setting && !options.has(axis.setting)) options.set(axis.setting, axis.setting);
    if (k > 0) options.set("", "Nothing");
    const choose = (setting: string): void => {
      const value = offered.find(({ path }) => path === setting)?.value;
      change({ axes: draft.axes.with(k, { setting, values: value === undefined ? "" : formatSetting(value) }) });
    };
    const type = (values: string): void => change({ axes: draft.axes.with(k, { ...axis, values }) });
    return (
      <div key={k} class="pair">
        <Select label={AXIS_LABELS[k][0]} value={axis.setting} options={[...options]} onChange={choose} />
        {axis.setting && <TextField label={AXIS_LABELS[k][1]} value={axis.values} onInput={type} />}
      </div>
    );
  };

  const bases = shownPresets().map(({ name, title }): [string, string] => [name, title]);
  return (
    <div class="sweep-form">
      <div class="pair">
        <Select
          label="Base"
          value={draft.preset}
          options={[["", "A run's link"], ...bases]}
          onChange={(preset) => change({ preset })}
        />
        {!draft.preset && <TextField label="Link" value={draft.link} onInput={(link) => change({ link })} />}
      </div>
      {draft.axes.map(axisFields)}
      <div class="pair">
        <TextField label="Steps" value={draft.steps} placeholder="The base's" onInput={(steps) => change({ steps })} />
        <TextField label="Seeds" value={draft.seeds} onInput={(seeds) => change({ seeds })} />
      </div>
    </div>
  );
}
