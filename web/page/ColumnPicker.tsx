import { COLUMNS_AT_ONCE } from "../plot/paint-pairs.ts";
import type { Lab } from "../state/lab.ts";

/** For points with more columns than one picture holds. */
export function ColumnPicker({ lab }: { lab: Lab }) {
  const columns = lab.records[0]?.info.axes?.length ?? 0;
  const last = columns - COLUMNS_AT_ONCE;
  if (last <= 0) return null;
  const first = Math.min(last, lab.firstColumn);
  const shown = `${first + 1}–${first + COLUMNS_AT_ONCE} of ${columns}`;
  return (
    <label class="column-picker">
      Columns
      <input
        type="range"
        aria-valuetext={shown}
        min="0"
        max={last}
        value={first}
        onInput={({ currentTarget }) => lab.showColumns(currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true">{shown}</span>
    </label>
  );
}
