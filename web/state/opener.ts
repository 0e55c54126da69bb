import { formatCount } from "../common/format.ts";
import { messageOf } from "../lib/errors.ts";
import type { Backend } from "../lib/trainer.ts";
import { isOwn, type OpenedRun, type Progress } from "../worker/messages.ts";
import type { Controls } from "../worker/protocol.ts";
import type { Arrival } from "./arrivals.ts";
import type { Autosave } from "./autosave.ts";
import { type Engine, WorkerDied } from "./engine.ts";
import type { Address } from "./host.ts";
import { readableFragment } from "./link.ts";
import { type Mishap, Mishaps } from "./mishaps.ts";
import type { Notices, Offer } from "./notices.ts";
import { unmetNeed } from "./own-data.ts";
import { mayAsk, type Question, questionFor } from "./question.ts";
import { Runs } from "./runs.ts";
import { type KeptData, newSitting, type Sitting, savedStep } from "./sitting.ts";

interface Surroundings {
  engine: Engine;
  address: Address;
  autosave: Autosave;
  notices: Notices;
  controls: () => Controls;
  onChange: () => void;
}

/** Takes the page from one sitting to the next, and back into the same one after a mishap. */
export class Opener {
  /** The sitting that the settings show: the one that is running, or is about to. */
  shown: Sitting;
  runs: Runs | undefined;
  question: Question | undefined;
  isBusy = false;
  /** Of the bundled set that is being fetched. */
  progress: Progress | undefined;
  /** The latest that the user gave. It outlasts the runs on it. */
  data: KeptData | undefined;
  readonly mishaps = new Mishaps();

  readonly #around: Surroundings;
  /** Counts openings, to tell an answer about one that has since been overtaken. */
  #ticket = 0;
  readonly #launched = new Map<number, Sitting>();

  constructor(first: Sitting, around: Surroundings) {
    this.shown = first;
    this.#around = around;
  }

  /** Whether the settings and the worker are on the same runs. */
  get isSettled(): boolean {
    return !this.isBusy && this.runs?.sitting === this.shown;
  }

  /** An arrival that needs no question is `shown` at once. `failure` starts the message if it cannot be found. */
  async open(coming: Arrival | Promise<Arrival>, failure = ""): Promise<void> {
    const ticket = this.#begin();
    this.#around.notices.clear("error", "hint");
    this.mishaps.forget();
    try {
      const arrival = coming instanceof Promise ? await coming : coming;
      if (ticket !== this.#ticket) return;
      this.#lendData(arrival.sitting);
      const question = mayAsk(arrival) ? await questionFor(arrival, this.#around.engine) : undefined;
      if (ticket !== this.#ticket) return;
      if (!question) return await this.#launch(ticket, arrival);
      this.question = question;
    } catch (error) {
      if (ticket !== this.#ticket) return;
      this.#around.notices.show("error", { text: `${failure} ${messageOf(error)}`.trim() });
    }
    this.#end();
  }

  /** Opens the shown sitting again from its snapshot. Resolves to whether it could. */
  async reopen(changes: Partial<Sitting> = {}, backend?: Backend): Promise<boolean> {
    const sitting = Object.assign(this.shown, changes);
    await this.#launch(this.#begin(), { sitting, entry: changes.setup && "replace" }, backend);
    return this.isSettled && !this.runs?.areLost;
  }

  /** Leaves the question unanswered. Returns whether there are runs to go back to. */
  decline(): boolean {
    this.question = undefined;
    if (this.runs) {
      this.shown = this.runs.sitting;
      this.writeAddress("replace");
    }
    this.#around.onChange();
    return this.runs !== undefined;
  }

  writeAddress(entry?: Arrival["entry"]): void {
    const { address } = this.#around;
    address.write(entry ? readableFragment(this.shown.setup) : address.read(), entry ?? "replace", this.shown.id);
  }

  /** Takes the worker's news that it has opened some runs. */
  opened(ticket: number, opened: OpenedRun[]): void {
    const sitting = this.#launched.get(ticket) as Sitting;
    for (const earlier of this.#launched.keys()) if (earlier <= ticket) this.#launched.delete(earlier);
    // A snapshot has the edits that were made up to it, and no later ones.
    sitting.setup = { ...sitting.setup, experiments: opened.map(({ info }) => info.experiment) };
    if (this.runs?.sitting === sitting) this.runs.reopened(opened);
    else this.runs = new Runs(sitting, opened);
    this.progress = undefined;
    const { engine, autosave } = this.#around;
    engine.flops = opened.reduce((sum, { flops }) => sum + flops, 0);
    void autosave.enter(sitting).then(() => ticket === this.#ticket && this.writeAddress());
    autosave.keep(sitting);
  }

  /** Goes on from the last snapshot after the device or the worker has been lost. */
  async recover(mishap: Mishap, reason: string): Promise<void> {
    if (this.runs) this.runs.areLost = true;
    const { notices } = this.#around;
    const what = mishap === "device" ? `The GPU was lost (${reason})` : `${reason[0].toUpperCase()}${reason.slice(1)}`;
    const isLaunching = [...this.#launched.values()].includes(this.shown);
    // The old runs' device does not matter once others are on their way.
    if (mishap === "device" && this.isBusy) return;
    if (!isLaunching && this.runs?.sitting !== this.shown) return notices.show("error", { text: `${what}.` });

    const asked = this.shown.setup.view.backend;
    const backend = this.mishaps.note(mishap, this.runs?.step ?? 0, asked);
    if (!backend) {
      this.#begin();
      return this.#fail(`${what}, again and again.`, mishap === "device");
    }
    const step = formatCount(savedStep(this.shown));
    if (!(await this.reopen({}, backend))) return;
    const where = this.runs?.records[0].info.backend === "cpu" ? "on the CPU" : "on a new device";
    this.writeAddress("replace");
    notices.show("error", {
      text: `${what}. The run goes on from step ${step}${mishap === "device" ? `, ${where}` : ""}.`,
    });
  }

  #begin(): number {
    this.isBusy = true;
    this.question = undefined;
    this.#around.onChange();
    return ++this.#ticket;
  }

  #end(): void {
    this.isBusy = false;
    this.progress = undefined;
    this.#around.onChange();
  }

  /** The data on show comes first: other data of the same name may since have been offered, and declined. */
  #lendData(sitting: Sitting): void {
    const { experiments } = sitting.setup;
    if (!experiments.some(({ data }) => isOwn(data))) return;
    sitting.data ??= [this.shown.data, this.data].find((data) => !unmetNeed(experiments, data?.samples));
    this.data = sitting.data ?? this.data;
  }

  async #launch(ticket: number, { sitting, entry, hint }: Arrival, backend?: Backend): Promise<void> {
    const { engine, notices, controls, onChange } = this.#around;
    this.shown = sitting;
    this.#launched.set(ticket, sitting);
    this.writeAddress(entry);
    onChange();
    const { setup, snapshot, data, playing } = sitting;
    const plan = { ticket, experiments: setup.experiments, snapshot, data: data?.samples, play: playing };
    try {
      await engine.callLong(({ session }) =>
        session.open({ ...plan, backend: backend ?? setup.view.backend, controls: controls() }),
      );
    } catch (error) {
      // A death is followed by `recover`.
      if (ticket !== this.#ticket || error instanceof WorkerDied) return;
      this.#launched.delete(ticket);
      return this.#fail(
        messageOf(error),
        error instanceof Error && ["NoWebGpu", "DeviceLost"].includes(error.name),
        entry,
      );
    }
    if (ticket !== this.#ticket) return;
    const again = () => this.open({ sitting: newSitting(sitting.setup, true, { data }), entry: "push" });
    if (hint) notices.show("hint", { text: hint, offers: [{ label: "Start over", take: again }] });
    this.#end();
  }

  /** The runs that were on the page stay there. If none of them can go on, the user is offered a way. */
  #fail(text: string, isGpusFault: boolean, entry?: Arrival["entry"]): void {
    const isStuck = !this.runs || this.runs.areLost;
    if (this.runs && this.runs.sitting !== this.shown) {
      this.shown = this.runs.sitting;
      if (entry) this.writeAddress("replace");
    }
    const retry = (changes?: Partial<Sitting>): void => {
      this.#around.notices.clear("error");
      this.mishaps.forget();
      void this.reopen(changes);
    };
    const { setup } = this.shown;
    const offers: Offer[] = [{ label: "Try again", take: () => retry() }];
    const onCpu = { ...setup, view: { ...setup.view, backend: "cpu" as const } };
    if (isGpusFault) offers.push({ label: "Train on the CPU", take: () => retry({ setup: onCpu }) });
    this.#around.notices.show("error", { text, offers: isStuck ? offers : [] });
    this.#end();
  }
}
