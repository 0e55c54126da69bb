import { type Experiment, resolve } from "../../pkg/saddle.js";
import { formatCount } from "../common/format.ts";
import { randomId } from "../common/random-id.ts";
import { Signal } from "../common/signal.ts";
import { messageOf } from "../lib/errors.ts";
import type { OwnData } from "../lib/trainer.ts";
import type { News } from "../worker/messages.ts";
import type { Controls, Move, Report } from "../worker/protocol.ts";
import { fromFile, fromLink, fromStore } from "./arrivals.ts";
import { Autosave } from "./autosave.ts";
import { Engine, type Remotes, WorkerDied } from "./engine.ts";
import { asOfStep, runLetter, runTitles } from "./experiments.ts";
import type { Address, Host } from "./host.ts";
import { type Linked, readFragment, readLinked, type Setup, stopOf } from "./link.ts";
import { Notices } from "./notices.ts";
import { Opener } from "./opener.ts";
import { Pause } from "./pause.ts";
import type { RunRecord } from "./run-record.ts";
import type { Runs } from "./runs.ts";
import { newSitting, savedStep } from "./sitting.ts";
import { PHASES, type Phase } from "./slow-motion.ts";
import type { LayerName, View } from "./view.ts";

const BAD_LINK = "This link cannot be opened.";
const NO_RECORDS: RunRecord[] = [];

/** The page's state, kept in step with the worker, the address and the browser's storage. */
export class Lab {
  /** Fires when anything but the runs' progress changes. */
  readonly changed = new Signal();
  /** Fires as the runs go on. */
  readonly progressed = new Signal();
  readonly notices = new Notices();
  readonly autosave = new Autosave(this.notices);
  readonly engine: Engine;
  readonly opener: Opener;

  /** Of points in many dimensions, the first column shown. */
  firstColumn = 0;
  /** The earlier step being looked at, if any. */
  scrubbed: number | undefined;
  /** The index of slow motion's phase, while it is on. */
  phaseIndex: number | undefined;

  readonly #address: Address;
  readonly #pause = new Pause();
  readonly #titles = new WeakMap<Experiment[], string[]>();
  #selected = 0;
  #onScreen = false;
  #frame = 0;

  private constructor(engine: Engine, address: Address, first: Setup) {
    this.engine = engine;
    this.#address = address;
    this.opener = new Opener(newSitting(first, true), {
      engine,
      address,
      autosave: this.autosave,
      notices: this.notices,
      controls: () => this.#controls,
      onChange: () => {
        if (this.opening) this.phaseIndex = undefined;
        this.changed.fire();
      },
    });
    engine.onNews = (news) => this.#receive(news);
    engine.onDeath = (reason) => void this.opener.recover("worker", reason);
  }

  /** Opens the host's address, or else a run file in that address's view. */
  static async start({ spawn, address }: Host, file?: File): Promise<Lab> {
    const engine = await Engine.start(spawn);
    let lab: Lab;
    try {
      const linked = readLinked(address.read());
      lab = new Lab(engine, address, linked);
      void (file ? lab.openRunFile(file) : lab.#follow(linked, true));
    } catch (error) {
      lab = new Lab(engine, address, readFragment(""));
      lab.reset();
      lab.showError(`${BAD_LINK} ${messageOf(error)}`);
    }
    address.listen(() => lab.#followAddress());
    return lab;
  }

  destroy(): void {
    this.engine.destroy();
  }

  get setup(): Setup {
    return this.opener.shown.setup;
  }

  get view(): View {
    return this.setup.view;
  }

  get experiments(): Experiment[] {
    return this.setup.experiments;
  }

  get titles(): string[] {
    const titles = this.#titles.get(this.experiments) ?? runTitles(this.experiments);
    this.#titles.set(this.experiments, titles);
    return titles;
  }

  /** The run that the settings and the diagram are about. */
  get selected(): number {
    return Math.min(this.#selected, this.experiments.length - 1);
  }

  get runs(): Runs | undefined {
    return this.opener.runs;
  }

  get records(): RunRecord[] {
    return this.runs?.records ?? NO_RECORDS;
  }

  /** Whether new runs are being started. */
  get opening(): boolean {
    return this.opener.isBusy;
  }

  get playing(): boolean {
    return this.runs?.sitting.playing === true && !this.runs.areLost && this.#pause.state !== "halted";
  }

  get pausing(): boolean {
    return this.playing && this.#pause.state === "asked";
  }

  /** True from the first step on, or once it is clear that one is not about to come. */
  get isUnderWay(): boolean {
    return this.step > 0 || !(this.opening || this.playing);
  }

  get step(): number {
    return this.runs?.step ?? 0;
  }

  get shownStep(): number {
    return this.scrubbed ?? this.step;
  }

  get stop(): number {
    return stopOf(this.setup);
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

  /** Runs a user's action, and shows its error if it has one. The death of the worker has a message of its own. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof WorkerDied)) this.showError(messageOf(error));
    }
  }

  showError(text: string): void {
    this.notices.show("error", { text });
  }

  /** Starts these experiments afresh, as a new entry in the browser's history. Throws at once if one is invalid. */
  restart(experiments: Experiment[], view: Partial<View> = {}, samples?: OwnData): void {
    const setup = { experiments: experiments.map((one) => resolve(one)), view: { ...this.view, ...view } };
    const data = samples && { id: randomId(), samples };
    void this.opener.open({ sitting: newSitting(setup, true, { data }), entry: "push" });
  }

  /** Restarts with the selected experiment replaced. All runs take its seed. */
  replaceSelected(experiment: Experiment): void {
    const { seed } = experiment;
    this.restart(this.experiments.map((other, i) => (i === this.selected ? experiment : { ...other, seed })));
  }

  /** Back to step 0, paused. Changes made while training are kept, and replay. */
  reset(): void {
    const { setup, data, snapshot } = this.opener.shown;
    // An address that named a trained run must now name the experiment. Runs that never started have yet to be agreed to.
    const entry = snapshot.length > 0 ? "replace" : undefined;
    void this.opener.open({
      sitting: newSitting(setup, false, { data }),
      entry,
      vet: this.opener.question !== undefined,
    });
  }

  openRunFile(file: File): Promise<void> {
    const view = { ...this.view, lesson: undefined, stop: this.view.embed && this.view.stop };
    return this.opener.open(fromFile(file, view, this.engine), `${file.name} cannot be opened.`);
  }

  openStored(id: string): Promise<void> {
    return this.opener.open(fromStore(id, this.view, this.autosave), "This run cannot be opened.");
  }

  /** Says no to the question that is being asked. With no runs to go back to, the default waits at step 0. */
  decline(): void {
    if (!this.opener.decline()) void this.opener.open({ sitting: newSitting(readFragment(""), false), entry: "push" });
  }

  select(index: number): void {
    this.#selected = index;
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

  async play(): Promise<void> {
    this.#returnToPresent();
    if (this.runs?.areLost && !this.opening) await this.opener.reopen({ playing: true });
    else await this.#command(({ session }) => session.play());
  }

  async pause(): Promise<void> {
    if (this.playing) this.#pause.ask(() => this.changed.fire());
    this.changed.fire();
    await this.#command(({ session }) => session.pause());
  }

  move(move: Move): Promise<void> {
    this.#returnToPresent();
    return this.#recordEdits(({ session }) => session.move(move));
  }

  /** Changes a live setting of the selected run without restarting it. */
  edit(setting: string, value: number): Promise<void> {
    this.notices.clear("error");
    const { selected } = this;
    return this.#recordEdits(({ session }) => session.edit(selected, setting, value));
  }

  /** Takes a snapshot now, as when the tab may be about to close. */
  snapshot(): Promise<void> {
    return this.#command(({ session }) => session.snapshot());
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
    await (move ? this.#recordEdits(({ session }) => session.move(move)) : this.pause());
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

  #command(work: (remotes: Remotes) => Promise<unknown>): Promise<void> {
    return this.attempt(() => this.engine.call(work));
  }

  #sendControls(): void {
    void this.#command(({ session }) => session.control(this.#controls));
  }

  #returnToPresent(): void {
    this.scrubbed = undefined;
    if (this.phase) this.endSlowMotion();
  }

  #followAddress(): void {
    try {
      const isOnShow = this.opener.isSettled && this.#address.sitting?.() === this.opener.shown.id;
      if (!isOnShow) return void this.#follow(readLinked(this.#address.read()), false);
      this.notices.clear("error");
      this.opener.decline();
    } catch (error) {
      this.showError(`${BAD_LINK} ${messageOf(error)}`);
    }
  }

  #follow(linked: Linked, isFirst: boolean): Promise<void> {
    const visit = { id: this.#address.sitting?.(), isFirst, isBare: this.#address.read() === "" };
    return this.opener.open(fromLink(linked, visit, this.autosave, this.engine), BAD_LINK);
  }

  /** Notes a change that needs no restart, in the present entry of the browser's history. */
  #record(setup: Setup): void {
    this.opener.shown.setup = setup;
    this.opener.writeAddress("replace");
    if (this.opener.isSettled) this.autosave.keep(this.opener.shown);
    this.changed.fire();
  }

  #recordEdits(work: (remotes: Remotes) => Promise<Experiment[]>): Promise<void> {
    const { shown } = this.opener;
    return this.#command(async (remotes) => {
      const experiments = await work(remotes);
      if (shown === this.opener.shown && experiments.length > 0) this.#record({ ...this.setup, experiments });
    });
  }

  #receive(news: News): void {
    const { opener, runs } = this;
    if (news.kind === "loading") {
      opener.progress = news.progress;
    } else if (news.kind === "opened") {
      opener.opened(news.ticket, news.runs);
      this.scrubbed = undefined;
      this.#pause.end();
      this.changed.fire();
    } else if (news.kind === "lost") {
      void opener.recover("device", news.reason);
    } else if (runs && news.kind === "report") {
      this.#receiveReport(runs, news.report);
    } else if (runs && news.kind === "snapshot") {
      runs.addSnapshot(news.snapshot);
      opener.mishaps.savedAt(savedStep(runs.sitting));
      this.autosave.keep(runs.sitting);
    } else if (runs && news.kind === "unsaved") {
      this.autosave.refuse(runs.sitting, news.reason);
    }
    this.#showProgress();
  }

  /** Once a frame while playing. A slow screen would otherwise fall ever further behind the worker. */
  #showProgress(): void {
    if (this.playing) {
      this.#frame ||= requestAnimationFrame(() => {
        this.#frame = 0;
        this.progressed.fire();
      });
    } else this.progressed.fire();
  }

  #receiveReport(runs: Runs, report: Report): void {
    const [before, { sitting }] = [runs.step, runs];
    const failed = runs.addReport(report);
    if (failed >= 0) this.#announceFailure(runs, failed);
    const toggled = sitting.playing !== report.playing;
    sitting.playing = report.playing;
    this.#pause.hear(report);
    if (toggled) this.autosave.keep(sitting);
    const replayed = this.experiments[this.selected].edits.some(({ step }) => before < step && step <= runs.step);
    if (toggled || replayed || failed >= 0) this.changed.fire();
  }

  #announceFailure(runs: Runs, index: number): void {
    const name = runs.records.length > 1 ? `Run ${runLetter(index)}` : "The run";
    const step = formatCount(runs.lastGood[index]?.step ?? 0);
    const goBack = async (): Promise<void> => {
      this.notices.clear("error");
      if (this.runs !== runs || !(await this.opener.reopen({ snapshot: runs.lastGood, playing: false }))) return;
      this.opener.writeAddress("replace");
      this.notices.show("hint", { text: `${name} is back at step ${step}. Lower its rates before you play on.` });
    };
    const text = `${name} has stopped because ${runs.records[index].error}`;
    this.notices.show("error", { text, offers: [{ label: `Go back to step ${step}`, take: goBack }] });
  }
}
