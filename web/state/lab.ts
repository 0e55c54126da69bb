import { proxy, type Remote } from "comlink";
import { type Experiment, resolve } from "../../pkg/saddle.js";
import { messageOf } from "../lib/errors.ts";
import type { Controls, Move, Report } from "../worker/protocol.ts";
import type { Session } from "../worker/session.ts";
import type { WorkerApi } from "../worker/worker.ts";
import { asOfStep, runLetter, runTitles } from "./experiments.ts";
import { readableFragment, readFragment, type Setup } from "./link.ts";
import { RateMeter } from "./rate.ts";
import { RunRecord } from "./run-record.ts";
import { Signal } from "./signal.ts";
import { PHASES, type Phase } from "./slow-motion.ts";
import type { LayerName, View } from "./view.ts";

/** The page's state, kept in step with the worker and the address bar. */
export class Lab {
  /** Fires when anything but the runs' progress changes. */
  readonly changed = new Signal();
  /** Fires on each report from the worker. */
  readonly progressed = new Signal();

  setup: Setup = readFragment("");
  records: RunRecord[] = [];
  titles: string[] = [];
  /** The run that the settings and the diagram are about. */
  selected = 0;
  /** Of points in many dimensions, the first column shown. */
  firstColumn = 0;
  playing = false;
  /** Whether the worker is starting new runs. */
  opening = false;
  error: string | undefined;
  /** The earlier step being looked at, if any. */
  scrubbed: number | undefined;
  /** The index of slow motion's phase, while it is on. */
  phaseIndex: number | undefined;
  meter = new RateMeter();

  #session!: Remote<Session>;
  #onScreen = false;
  /** Counts calls to `open`, to tell an answer about runs that have since been replaced. */
  #openings = 0;
  /** The setup behind `records`. */
  #running: Setup | undefined;

  static async start(worker: Remote<WorkerApi>): Promise<Lab> {
    const lab = new Lab();
    const listener = proxy((report: Report) => lab.#receive(report));
    lab.#session = await worker.createSession(lab.#controls, listener);
    addEventListener("hashchange", () => lab.#followAddress());
    lab.#followAddress();
    return lab;
  }

  get view(): View {
    return this.setup.view;
  }

  get experiments(): Experiment[] {
    return this.setup.experiments;
  }

  get step(): number {
    return Math.max(0, ...this.records.map((record) => record.step));
  }

  get shownStep(): number {
    return this.scrubbed ?? this.step;
  }

  get stop(): number {
    return this.view.stop ?? Math.max(...this.experiments.map(({ steps }) => steps));
  }

  get phase(): Phase | undefined {
    return this.phaseIndex === undefined ? undefined : PHASES[this.phaseIndex];
  }

  get layers(): LayerName[] {
    return this.phase?.layers ?? this.view.layers;
  }

  /** The selected experiment, with the values now in force. */
  get current(): Experiment {
    return asOfStep(this.experiments[this.selected], this.step);
  }

  /** Runs a user's action, and shows its error if it has one. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.showError(messageOf(error));
    }
  }

  showError(message: string | undefined): void {
    this.error = message;
    this.changed.fire();
  }

  /** Starts these experiments afresh, as a new entry in the browser's history. Throws at once if one is invalid. */
  restart(experiments: Experiment[], view: Partial<View> = {}, play = true): void {
    const setup = { experiments: experiments.map((one) => resolve(one)), view: { ...this.view, ...view } };
    const address = `#${readableFragment(setup)}`;
    if (address !== location.hash) history.pushState(null, "", address);
    void this.#open(setup, play, true);
  }

  /** Restarts with the selected experiment replaced. All runs take its seed. */
  replaceSelected(experiment: Experiment): void {
    const { seed } = experiment;
    this.restart(this.experiments.map((other, i) => (i === this.selected ? experiment : { ...other, seed })));
  }

  /** Back to step 0, paused. Changes made while training are kept, and replay. */
  reset(): void {
    void this.#open(this.setup, false, false);
  }

  select(index: number): void {
    this.selected = index;
    this.changed.fire();
  }

  showColumns(first: number): void {
    this.firstColumn = first;
    this.changed.fire();
  }

  setView(view: Partial<Omit<View, "backend">>): void {
    this.#record({ ...this.setup, view: { ...this.view, ...view } });
    this.#sendControls();
  }

  setOnScreen(onScreen: boolean): void {
    this.#onScreen = onScreen;
    this.#sendControls();
  }

  play(): Promise<void> {
    this.#returnToPresent();
    return this.#session.play();
  }

  pause(): Promise<void> {
    return this.#session.pause();
  }

  move(move: Move): Promise<void> {
    this.#returnToPresent();
    return this.#recordEdits(this.#session.move(move));
  }

  /** Changes a live setting of the selected run without restarting it. */
  edit(setting: string, value: number): Promise<void> {
    this.error = undefined;
    return this.#recordEdits(this.#session.edit(this.selected, setting, value));
  }

  scrub(step: number | undefined): void {
    this.scrubbed = step;
    if (step !== undefined && this.playing) void this.pause();
    this.progressed.fire();
  }

  /** Starts slow motion, goes to its next phase, or ends it after the last. */
  async nextPhase(): Promise<void> {
    const index = (this.phaseIndex ?? -1) + 1;
    if (index === PHASES.length) return this.endSlowMotion();
    this.scrubbed = undefined;
    this.phaseIndex = index;
    this.#sendControls();
    this.changed.fire();
    const { move } = PHASES[index];
    await (move ? this.#recordEdits(this.#session.move(move)) : this.pause());
  }

  endSlowMotion(): void {
    this.phaseIndex = undefined;
    this.#sendControls();
    this.changed.fire();
  }

  get #controls(): Controls {
    const on = (layer: LayerName): boolean => this.layers.includes(layer);
    return {
      speed: this.view.speed,
      stop: this.stop,
      held: this.view.embed !== undefined && !this.#onScreen,
      wanted: {
        critic: on("critic") || on("exact"),
        arrows: on("arrows"),
        mesh: on("mesh"),
        interpolation: on("interpolation"),
        nearest: on("nearest"),
        exact: on("exact") && this.experiments.length === 1,
      },
    };
  }

  #sendControls(): void {
    void this.#session.control(this.#controls);
  }

  #returnToPresent(): void {
    this.scrubbed = undefined;
    if (this.phase) this.endSlowMotion();
  }

  #followAddress(): void {
    try {
      void this.#open(readFragment(location.hash.slice(1)), true, false);
    } catch (error) {
      // The runs on the page are kept. If there are none yet, the default waits at step 0.
      if (this.#openings === 0) this.reset();
      this.showError(`This link cannot be opened. ${messageOf(error)}`);
    }
  }

  async #open(setup: Setup, play: boolean, ownAddress: boolean): Promise<void> {
    const opening = ++this.#openings;
    this.#adopt(setup);
    this.error = undefined;
    this.phaseIndex = undefined;
    this.opening = true;
    this.changed.fire();
    try {
      await this.#session.open(setup.experiments, setup.view.backend, this.#controls, play);
      if (opening !== this.#openings) return;
      this.#running = this.setup;
    } catch (error) {
      if (opening !== this.#openings) return;
      this.error = messageOf(error);
      if (this.#running) this.#adopt(this.#running);
      if (this.#running && ownAddress) this.#record(this.#running);
    }
    this.opening = false;
    this.changed.fire();
  }

  #adopt(setup: Setup): void {
    this.setup = setup;
    this.titles = runTitles(setup.experiments);
    this.selected = Math.min(this.selected, setup.experiments.length - 1);
  }

  /** Notes a change that needs no restart, in the present entry of the browser's history. */
  #record(setup: Setup): void {
    if (this.#running === this.setup) this.#running = setup;
    this.setup = setup;
    const address = `#${readableFragment(setup)}`;
    if (address !== location.hash) history.replaceState(null, "", address);
    this.changed.fire();
  }

  #recordEdits(answer: Promise<Experiment[]>): Promise<void> {
    const opening = this.#openings;
    return this.attempt(async () => {
      const experiments = await answer;
      if (opening === this.#openings && experiments.length > 0) this.#record({ ...this.setup, experiments });
    });
  }

  #receive({ opened, playing, runs }: Report): void {
    const before = this.step;
    let changed = opened !== undefined || playing !== this.playing;
    if (opened) {
      this.records = opened.map((info) => new RunRecord(info));
      this.scrubbed = undefined;
      this.meter = new RateMeter();
    }
    runs.forEach((run, index) => {
      if (run.error && !this.records[index].error) {
        this.error = `${runs.length > 1 ? `Run ${runLetter(index)}` : "The run"} has stopped because ${run.error}`;
        changed = true;
      }
      this.records[index].add(run);
    });
    this.playing = playing;
    this.meter.mark(this.step, playing);
    const replayed = this.experiments[this.selected].edits.some(({ step }) => before < step && step <= this.step);
    if (changed || replayed) this.changed.fire();
    this.progressed.fire();
  }
}
