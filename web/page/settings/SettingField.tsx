import { useState } from "preact/hooks";
import { type Setting, settings } from "../../../pkg/saddle.js";
import { formatSetting } from "../../common/format.ts";
import { withValue } from "../../state/experiments.ts";
import type { Lab } from "../../state/lab.ts";
import { NumberField } from "../../ui/fields.tsx";

/** A slider spans this many powers of ten each side of the run's first value. */
const DECADES = 2;

function parseNumber(field: string, text: string): number {
  const value = Number(text);
  if (text === "" || !Number.isFinite(value)) throw new Error(`${field}: "${text}" is not a number`);
  return value;
}

/** A live setting changes the run as it trains, and has a slider. Any other restarts it. */
export function SettingField({ lab, setting }: { lab: Lab; setting: Setting }) {
  const { path, label, symbol, help, min, max, value } = setting;
  const [dragged, setDragged] = useState<number>();
  // Edits of critic_steps stand for single updates, so a lasting change of it restarts the run.
  const live = setting.live && path !== "critic_steps";
  const set = (next: number) => (live ? lab.edit(path, next) : lab.replaceSelected(withValue(lab.current, path, next)));

  const slider = () => {
    const first = settings(lab.experiments[lab.selected]).find((other) => other.path === path)?.value || 1;
    const at = (position: number): number =>
      Math.min(max, Math.max(min, Number((first * 10 ** position).toPrecision(2))));
    return (
      <input
        type="range"
        aria-label={`${label}, slider`}
        aria-valuetext={formatSetting(dragged ?? value)}
        min={-DECADES}
        max={DECADES}
        step="0.1"
        value={Math.max(-DECADES, Math.log10((dragged ?? value) / first))}
        onInput={({ currentTarget }) => setDragged(at(currentTarget.valueAsNumber))}
        onChange={async ({ currentTarget }) => {
          await set(at(currentTarget.valueAsNumber));
          setDragged(undefined);
        }}
      />
    );
  };

  return (
    <NumberField
      label={label}
      symbol={symbol}
      help={help}
      value={formatSetting(dragged ?? value)}
      onCommit={(text) => lab.attempt(() => set(parseNumber(path, text)))}
    >
      {live && /rate|lambda|mu|gamma/.test(path) && slider()}
    </NumberField>
  );
}
