import { firstAbove } from "../common/search.ts";

interface Column {
  values: Float32Array;
  /** sums[i] is the total of the first i values, so that any window's mean takes constant time. */
  sums: Float64Array;
}

/** Named curves over rising steps. Reading one costs the points shown, however long the run. */
export class Table {
  length = 0;
  #steps = new Float64Array(256);
  readonly #columns = new Map<string, Column>();

  get names(): string[] {
    return [...this.#columns.keys()];
  }

  has(name: string): boolean {
    return this.#columns.has(name);
  }

  step(row: number): number {
    return this.#steps[row];
  }

  value(name: string, row: number): number | undefined {
    return row >= 0 && row < this.length ? this.#columns.get(name)?.values[row] : undefined;
  }

  /** Adds a row, or replaces the last one if it has the same step. */
  add(step: number, names: readonly string[], values: ArrayLike<number>): void {
    if (this.#steps[this.length - 1] === step) this.length--;
    if (this.length === this.#steps.length) this.#grow();
    const row = this.length++;
    this.#steps[row] = step;
    names.forEach((name, i) => {
      const column = this.#columns.get(name) ?? this.#addColumn(name);
      // The engine sends a score that is not finite as null.
      column.values[row] = values[i] ?? Number.NaN;
      column.sums[row + 1] = column.sums[row] + (Number.isFinite(values[i]) ? values[i] : 0);
    });
  }

  addNamed(step: number, values: Record<string, number>): void {
    this.add(step, Object.keys(values), Object.values(values));
  }

  /** About `most` of the rows up to `step`. The first few are all kept, for a log axis, and so is the last. */
  thinned(step: number, most: number): { step: number; values: Record<string, number> }[] {
    const [last, rows] = [this.rowAt(step), [] as number[]];
    const ratio = 1 + Math.log(2 + last) / most;
    for (let row = 0; row < last; row = Math.max(row + 1, Math.floor(row * ratio))) rows.push(row);
    return (last < 0 ? [] : [...rows, last]).map((row) => ({
      step: this.#steps[row],
      values: Object.fromEntries(Array.from(this.#columns, ([name, { values }]) => [name, values[row]])),
    }));
  }

  /** Forgets the rows after `step`. */
  rewind(step: number): void {
    this.length = this.rowAt(step) + 1;
  }

  /** The last row at or before `step`, or -1. */
  rowAt(step: number): number {
    return firstAbove(this.length, (row) => this.#steps[row], step) - 1;
  }

  /** The mean of the `window` rows that end at `row`. */
  mean(name: string, row: number, window: number): number {
    const column = this.#columns.get(name);
    if (!column) return Number.NaN;
    const rows = Math.min(window, row + 1);
    return rows <= 1 ? column.values[row] : (column.sums[row + 1] - column.sums[row + 1 - rows]) / rows;
  }

  #addColumn(name: string): Column {
    const size = this.#steps.length;
    const column = { values: new Float32Array(size).fill(Number.NaN), sums: new Float64Array(size + 1) };
    this.#columns.set(name, column);
    return column;
  }

  #grow(): void {
    const steps = new Float64Array(2 * this.length);
    steps.set(this.#steps);
    this.#steps = steps;
    for (const [name, old] of [...this.#columns]) {
      const column = this.#addColumn(name);
      column.values.set(old.values);
      column.sums.set(old.sums);
    }
  }
}
