import { transfer } from "comlink";
import type { Experiment } from "../../pkg/saddle.js";
import { rest } from "../common/rest.ts";
import { messageOf } from "../lib/errors.ts";
import { Queue } from "../lib/queue.ts";
import type { Backend } from "../lib/trainer.ts";
import { exportPart, type Part, type PartRequest } from "./export-part.ts";
import { Latecomer } from "./latecomer.ts";
import { errorName, isPanic, type News, type OpenedRun, type Plan, type SavedRun, type Snapshot } from "./messages.ts";
import { openRuns } from "./open-runs.ts";
import { Chore, Chunker, SnapshotClock, Throttle } from "./pacing.ts";
import type { Controls, Move } from "./protocol.ts";
import { type DeviceSpeed, measureSpeed } from "./speed.ts";
import type { WatchedRun } from "./watched-run.ts";

const IDLE_MS = 12;
/** Before this step little has changed, and a score costs many steps. */
const FIRST_DOUBLED_SCORE = 64;

/** Looking takes 11% of the time, beside what it does as the step doubles. */
const freshPacing = () => ({
  frames: new Chore(0.06, 35),
  scores: new Chore(0.03, 150),
  diagnostics: new Chore(0.02, 300),
  snapshots: new SnapshotClock(),
  chunker: new Chunker(),
  throttle: new Throttle(),
});

/** The runs on the page. They take turns, so they stay on one step and are timed without contention. */
export class Session {
  readonly #queue = new Queue();
  readonly #later = new Latecomer(() => this.#queue.run(() => (this.#playing ? undefined : this.#settle())));
  readonly #tell: (news: News) => void;
  /** Comes with the first runs. */
  #controls!: Controls;
  #runs: WatchedRun[] = [];
  /** Each run's training time before it was opened here. */
  #earlierSeconds: number[] = [];
  #pacing = freshPacing();
  #newestPlan: Plan | undefined;
  #playing = false;
  #looping = false;
  /** Whether the runs have changed since their last snapshot. */
  #unsaved = false;
  #snapshotTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(tell: (news: News) => void) {
    this.#tell = tell;
  }

  /** Replaces the runs, after a last snapshot. If a new one cannot start, the old ones are left as they were. */
  open(plan: Plan): Promise<void> {
    this.#newestPlan = plan;
    return this.#queue.run(async () => {
      if (plan !== this.#newestPlan) return;
      this.#newestPlan = undefined;
      await this.#snapshot();
      const runs = await openRuns(plan, (progress) => this.#tell({ kind: "loading", progress }));
      this.#close();
      this.#runs = runs;
      this.#earlierSeconds = runs.map((_, index) => plan.snapshot[index]?.seconds ?? 0);
      this.#controls = plan.controls;
      this.#pacing = freshPacing();
      this.#playing = plan.play;
      // A run file holds the user's data, which its snapshot should not.
      this.#unsaved = plan.data !== undefined && plan.snapshot.some(Boolean);
      this.#tell({ kind: "opened", ticket: plan.ticket, runs: await this.#describe() });
      if (plan.play) await this.#photograph();
      await (plan.play ? this.#report() : this.#settle());
      void this.#loop();
    });
  }

  control(controls: Controls): Promise<void> {
    return this.#queue.run(async () => {
      if (this.#runs.length === 0) return;
      const redraw = JSON.stringify(controls.wanted) !== JSON.stringify(this.#controls.wanted);
      this.#controls = controls;
      void this.#loop();
      if (!redraw) return;
      await this.#report(true);
      await this.#photograph();
      await this.#report();
    });
  }

  play(): Promise<void> {
    return this.#queue.run(async () => {
      this.#playing = this.#live.length > 0;
      if (!this.#unsaved) this.#pacing.snapshots.restart();
      await this.#report();
      void this.#loop();
    });
  }

  /** Cuts short the chores of the chunk under way, and answers before it brings the views up to date. */
  pause(): Promise<void> {
    this.#playing = false;
    return this.#queue.run(async () => {
      this.#playing = false;
      await this.#report();
      await this.#settle();
    });
  }

  /** Makes one move in every run and pauses. Returns the experiments, whose edits may have grown. */
  move(move: Move): Promise<Experiment[]> {
    return this.#queue.run(async () => {
      await this.#each((run) => run.move(move));
      this.#unsaved = true;
      await this.#settle();
      return this.#experiments;
    });
  }

  /** An edit is the likeliest cause of a divergence, so the state before it is kept. */
  edit(index: number, setting: string, value: number): Promise<Experiment[]> {
    return this.#queue.run(async () => {
      await this.#snapshot();
      this.#pacing.snapshots.restart();
      await this.#runs[index]?.trainer.edit(setting, value);
      this.#unsaved = true;
      if (!this.#playing) this.#snapshotSoon();
      return this.#experiments;
    });
  }

  snapshot(): Promise<void> {
    return this.#queue.run(() => this.#snapshot());
  }

  /** A whole run file, with the user's data. A run that has failed has none. */
  save(index: number): Promise<{ file: Blob; step: number } | undefined> {
    return this.#queue.run(async () => {
      const run = this.#runs[index];
      if (!run || run.failed) return undefined;
      return { file: new Blob([(await run.trainer.save()) as BlobPart]), step: run.trainer.steps };
    });
  }

  exportPart(index: number, request: PartRequest): Promise<Part> {
    return this.#queue.run(() => {
      if (!this.#runs[index]) throw new Error("the run is no longer open");
      return exportPart(this.#runs[index].trainer, request);
    });
  }

  /** In turn with the runs, which would otherwise slow it. */
  measureSpeed(backend: Backend): Promise<DeviceSpeed> {
    return this.#queue.run(() => measureSpeed(backend));
  }

  get #live(): WatchedRun[] {
    return this.#runs.filter((run) => !run.failed);
  }

  get #experiments(): Experiment[] {
    return this.#runs.map((run) => run.trainer.experiment);
  }

  get #running(): boolean {
    return this.#playing && !this.#controls.held;
  }

  async #loop(): Promise<void> {
    if (this.#looping) return;
    this.#looping = true;
    while (this.#running) await rest(await this.#queue.run(() => this.#advance()));
    this.#looping = false;
  }

  /** Trains one chunk and does the chores that are due. Returns how long to rest, in ms. */
  async #advance(): Promise<number> {
    if (!this.#running) return 0;
    const { chunker, throttle, frames, scores, diagnostics, snapshots } = this.#pacing;
    const { speed, stop } = this.#controls;
    // A run that went back to an earlier snapshot than the others catches up first.
    const step = Math.min(...this.#live.map((run) => run.trainer.steps));
    const left = step < stop ? stop - step : Number.POSITIVE_INFINITY;
    const due = throttle.due(speed, step);
    const steps = Math.min(due, chunker.size, left);
    if (steps === 0) return IDLE_MS;

    const started = performance.now();
    await this.#each((run) => run.step(Math.max(0, step + steps - run.trainer.steps)));
    chunker.record(steps, performance.now() - started, this.#runs[0].info.backend === "cpu");
    throttle.spend(steps);
    this.#unsaved = true;
    if (steps === left || this.#live.length === 0) {
      await this.#settle();
      return 0;
    }

    const spare = steps === due;
    // Also each time the step doubles: the first steps dominate a running mean, and fill half a log axis.
    const doubled = Math.clz32(step + steps) < Math.clz32(step);
    const chores = [
      snapshots.isDue && (() => this.#snapshot()),
      frames.isDue(spare) && (() => frames.run(() => this.#photograph())),
      ((doubled && step + steps >= FIRST_DOUBLED_SCORE) || scores.isDue(spare)) &&
        (() => scores.run(() => this.#study((run) => run.score()))),
      (doubled || diagnostics.isDue(spare)) && (() => diagnostics.run(() => this.#study((run) => run.diagnose()))),
    ].filter((chore) => chore !== false);
    // The step is shown before slow chores, such as the first, whose kernels have yet to be compiled.
    if (chores.length > 0) await this.#report(true);
    for (const chore of chores) {
      await rest(0);
      if (this.#playing) await chore();
    }
    await this.#report();
    return spare ? IDLE_MS : 0;
  }

  /** Pauses, with every view and score brought up to date. */
  async #settle(): Promise<void> {
    if (this.#runs.length === 0) return;
    if (this.#playing) await this.#report(true);
    await this.#later.hasCome();
    await this.#photograph();
    await this.#study((run) => run.score());
    await this.#study((run) => run.diagnose());
    this.#playing = false;
    await this.#report();
    this.#snapshotSoon();
  }

  #photograph(): Promise<void> {
    const wanted = { ...this.#controls.wanted, ...(!this.#later.isHere && { exact: false, nearest: false }) };
    return this.#each((run) => run.photograph(wanted));
  }

  /** Work that needs the later part of the wasm, and is left out until that has come. */
  async #study(work: (run: WatchedRun) => Promise<void>): Promise<void> {
    if (await this.#later.hasCome()) await this.#each(work);
  }

  async #each(work: (run: WatchedRun) => Promise<void>): Promise<void> {
    for (const run of this.#runs) await work(run);
  }

  #describe(): Promise<OpenedRun[]> {
    return Promise.all(
      this.#runs.map(async ({ info, trainer }, index) => ({
        info,
        step: trainer.steps,
        seconds: this.#earlierSeconds[index],
        past: await trainer.history(),
        flops: trainer.cost.flops,
      })),
    );
  }

  /** A panic or a lost device is no run's own fault: the page opens them all again. */
  async #report(isLooking = false): Promise<void> {
    const failures = this.#runs.map((run) => run.failure);
    if (failures.some(isPanic)) throw failures.find(isPanic);
    const lost = failures.find((failure) => errorName(failure) === "DeviceLost");
    if (lost) {
      this.#close();
      this.#tell({ kind: "lost", reason: messageOf(lost) });
    }
    if (this.#runs.length === 0) return;
    const reports = await Promise.all(this.#runs.map((run) => run.report()));
    const runs = reports.map((report, index) => ({ ...report, seconds: this.#secondsOf(index) }));
    this.#tell({ kind: "report", report: { playing: this.#playing, isLooking, runs } });
  }

  #secondsOf(index: number): number {
    return this.#earlierSeconds[index] + this.#runs[index].seconds;
  }

  #snapshotSoon(): void {
    clearTimeout(this.#snapshotTimer);
    const take = () => this.#queue.run(() => (this.#playing ? undefined : this.#snapshot()));
    this.#snapshotTimer = setTimeout(take, this.#pacing.snapshots.delay);
  }

  async #snapshot(): Promise<void> {
    if (!this.#unsaved) return;
    if (!(await this.#later.hasCome())) {
      this.#pacing.snapshots.restart();
      return this.#tell({ kind: "unsaved", reason: "part of the page has not been downloaded yet" });
    }
    this.#unsaved = false;
    await this.#pacing.snapshots.run(async () => {
      const snapshot: Snapshot = [];
      for (const index of this.#runs.keys()) snapshot.push(await this.#saveRun(index));
      const buffers = snapshot.flatMap((saved) => (saved ? [saved.file.buffer] : []));
      if (buffers.length > 0) this.#tell(transfer({ kind: "snapshot", snapshot }, buffers));
    });
  }

  async #saveRun(index: number): Promise<SavedRun | undefined> {
    const { trainer, failed } = this.#runs[index];
    if (failed) return undefined;
    try {
      return { file: await trainer.save({ data: false }), step: trainer.steps, seconds: this.#secondsOf(index) };
    } catch (error) {
      if (isPanic(error)) throw error;
      // The next step meets these too, and deals with them.
      const isRunsFailure = errorName(error) === "Diverged" || errorName(error) === "DeviceLost";
      if (!isRunsFailure) this.#tell({ kind: "unsaved", reason: messageOf(error) });
      return undefined;
    }
  }

  #close(): void {
    for (const run of this.#runs) run.trainer.destroy();
    this.#runs = [];
    this.#playing = false;
    this.#unsaved = false;
  }
}
