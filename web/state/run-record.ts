import type { OpenedRun, SavedRun } from "../worker/messages.ts";
import type { RunInfo, RunReport } from "../worker/protocol.ts";
import { Table } from "./table.ts";
import { Timeline } from "./timeline.ts";

const MOST_SAVED_DIAGNOSTICS = 500;

/** Everything that the worker has reported of one run. */
export class RunRecord {
  info: RunInfo;
  readonly history = new Table();
  readonly scores = new Table();
  readonly diagnostics = new Table();
  readonly timeline = new Timeline();
  readonly #clock = new Table();
  step = 0;
  error: string | undefined;

  constructor(info: RunInfo) {
    this.info = info;
  }

  /** With the curves that a run brings from its file. Their times are not kept, so they are spread evenly. */
  static of({ info, step, seconds, past }: OpenedRun, saved?: SavedRun): RunRecord {
    const record = new RunRecord(info);
    for (const [row, at] of past.steps.entries()) {
      record.history.add(at, info.series, past.values.subarray(row * info.series.length));
    }
    for (const { step: at, values } of past.scores) record.#addScores(at, values);
    for (const { step: at, values } of saved?.diagnostics ?? []) record.diagnostics.addNamed(at, values);
    record.#clock.add(0, ["seconds"], [0]);
    record.#clock.add(step, ["seconds"], [seconds]);
    record.step = step;
    return record;
  }

  /** The same run has been opened again from a snapshot. All that was seen up to there stays. */
  rewind(opened: OpenedRun, saved?: SavedRun): RunRecord {
    if (opened.step > this.step) return RunRecord.of(opened, saved);
    for (const kept of [...this.tables, this.#clock, this.timeline]) kept.rewind(opened.step);
    [this.info, this.step, this.error] = [opened.info, opened.step, undefined];
    return this;
  }

  get tables(): Table[] {
    return [this.history, this.scores, this.diagnostics];
  }

  /** The names of its curves. */
  get names(): string[] {
    return [...this.info.series, ...this.scores.names, ...this.diagnostics.names];
  }

  add({ step, seconds, history, frame, scores, diagnostics, error }: RunReport): void {
    const { series } = this.info;
    const rows = history.length / series.length;
    for (let row = 0; row < rows; row++) {
      this.history.add(step - rows + row + 1, series, history.subarray(row * series.length));
    }
    if (scores) this.#addScores(step, scores);
    if (diagnostics) this.#addDiagnostics(step, diagnostics);
    if (frame) this.timeline.add(frame);
    this.#clock.add(step, ["seconds"], [seconds]);
    this.step = step;
    this.error = error;
  }

  /** A snapshot of this run, with the curves that its file lacks. */
  complete(saved: SavedRun): SavedRun {
    return { ...saved, diagnostics: this.diagnostics.thinned(saved.step, MOST_SAVED_DIAGNOSTICS) };
  }

  tableOf(name: string): Table | undefined {
    return this.tables.find((table) => table.has(name));
  }

  /** The last value of a curve at or before `step`. */
  valueAt(name: string, step: number): number | undefined {
    const table = this.tableOf(name);
    return table?.value(name, table.rowAt(step));
  }

  /** Training time up to `step`. Steps are timed in chunks, so it is interpolated within one. */
  secondsAt(step: number): number {
    const row = this.#clock.rowAt(step);
    const before = this.#clock.value("seconds", row) ?? 0;
    const after = this.#clock.value("seconds", row + 1);
    if (after === undefined || row < 0) return before;
    const [from, to] = [this.#clock.step(row), this.#clock.step(row + 1)];
    return before + ((after - before) * (step - from)) / (to - from);
  }

  #addScores(step: number, scores: Record<string, number>): void {
    const own = Object.entries(scores).filter(([name]) => !this.info.series.includes(name));
    this.scores.addNamed(step, Object.fromEntries(own));
  }

  #addDiagnostics(step: number, measured: Record<string, number>): void {
    const row = { ...measured };
    if ("gradient_squared" in row) {
      // Measurements are unevenly spaced, so the mean over steps is taken by trapezoids.
      const table = this.diagnostics;
      const last = table.rowAt(step - 1);
      const from = last < 0 ? 0 : table.step(last);
      const before = table.value("gradient_squared", last) ?? row.gradient_squared;
      // A run from a file has no measurements before its first.
      const span = last < 0 ? 0 : step - table.step(0);
      const total = last < 0 ? 0 : (from - table.step(0)) * (table.value("gradient_squared_mean", last) ?? 0);
      const added = ((step - from) * (before + row.gradient_squared)) / 2;
      row.gradient_squared_mean = span === 0 ? before : (total + added) / span;
    }
    this.diagnostics.addNamed(step, row);
  }
}
