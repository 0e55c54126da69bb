import { heldLocks, hold } from "../common/locks.ts";
import { randomId } from "../common/random-id.ts";
import { Signal } from "../common/signal.ts";
import { formatBytes } from "../common/units.ts";
import { messageOf } from "../lib/errors.ts";
import { Queue } from "../lib/queue.ts";
import { errorName, type Snapshot } from "../worker/messages.ts";
import { dataTitle } from "./catalogue.ts";
import { runTitles } from "./experiments.ts";
import { lastingFragment, readFragment } from "./link.ts";
import type { Notices } from "./notices.ts";
import { type Sitting, savedStep } from "./sitting.ts";
import { deleteStored, listStored, readStored, type Stored, storedBytes, VERSION, writeStored } from "./store.ts";

/** A sitting that took this long is never dropped. Of the brief ones, the newest are kept. */
export const LASTING_SECONDS = 10;
export const MOST_BRIEF = 12;
const MOST_BRIEF_BYTES = 256e6;
/** Past these, the user is asked to delete some. */
const CROWDED = { count: 100, bytes: 2e9 };

export interface Recent extends Stored {
  /** Whether some tab is showing it. */
  isOpen: boolean;
  /** Whether its latest state is in this tab's memory alone. */
  isUnsaved: boolean;
}

const lockOf = (id: string): string => `saddle-run-${id}`;

/** Keeps sittings in the browser's storage, or in memory while that refuses. A tab writes only to ids that it holds. */
export class Autosave {
  readonly changed = new Signal();
  readonly #notices: Notices;
  readonly #queue = new Queue();
  readonly #waiting = new Set<Sitting>();
  readonly #unsaved = new Map<string, Sitting>();
  readonly #written = new WeakMap<Sitting, Snapshot>();
  readonly #steps = new WeakMap<Sitting, number>();
  #held: { sitting: Sitting; free?: () => void } | undefined;
  #isRefused = false;
  #askedToTidy = false;

  constructor(notices: Notices) {
    this.#notices = notices;
  }

  /** Whether closing the tab would lose a run that took real time. */
  get isAtRisk(): boolean {
    return [...this.#unsaved.values()].some(({ spent }) => spent >= LASTING_SECONDS);
  }

  /** The step at which a sitting is stored; null if storage has refused it. */
  storedStep(sitting: Sitting): number | null | undefined {
    return this.#unsaved.has(sitting.id) ? null : this.#steps.get(sitting);
  }

  /** Makes this the tab's sitting. One that another tab holds, might, or has since saved becomes a copy. */
  enter(sitting: Sitting): Promise<void> {
    return this.#queue.run(async () => {
      const left = this.#held;
      if (left?.sitting.id === sitting.id) {
        left.sitting = sitting;
        return;
      }
      left?.free?.();
      this.#held = undefined;
      if (sitting.setup.view.embed) return;
      let free = await hold(lockOf(sitting.id));
      if (!free || (await isOvertaken(sitting))) {
        free?.();
        this.#unsaved.delete(sitting.id);
        sitting.id = randomId();
        free = await hold(lockOf(sitting.id));
      }
      this.#held = { sitting, free };
    });
  }

  /** Writes the sitting as it is when its turn comes. One that its link alone would bring back is not written. */
  keep(sitting: Sitting): void {
    const hasMoreThanLink = sitting.data || sitting.snapshot.some(Boolean);
    if (sitting.setup.view.embed || !hasMoreThanLink || this.#waiting.has(sitting)) return;
    this.#waiting.add(sitting);
    void this.#queue.run(async () => {
      this.#waiting.delete(sitting);
      try {
        await this.#write(sitting).catch(async (error) => {
          if (errorName(error) !== "QuotaExceededError" || !(await this.#dropBrief(1))) throw error;
          await this.#write(sitting);
        });
        this.#unsaved.delete(sitting.id);
        this.#isRefused = false;
        this.#notices.clear("storage");
      } catch (error) {
        this.refuse(sitting, error);
      }
      this.changed.fire();
    });
  }

  /** Notes that a sitting's latest state is not stored, for an error or a reason. The user is told once, until a save works again. */
  refuse(sitting: Sitting, error: unknown): void {
    if (!this.#isRefused) {
      this.#isRefused = true;
      const why =
        errorName(error) === "QuotaExceededError"
          ? "the browser's storage is full. Delete some under Runs"
          : typeof error === "string"
            ? error
            : `the browser refuses (${messageOf(error)})`;
      const text = `Runs are not being saved: ${why}. Training goes on; save a run file before you close this tab.`;
      this.#notices.show("storage", { text });
    }
    for (const [id, { spent }] of [...this.#unsaved].slice(0, -MOST_BRIEF)) {
      if (spent < LASTING_SECONDS) this.#unsaved.delete(id);
    }
    this.#unsaved.set(sitting.id, sitting);
  }

  /** The newest first. Storage that cannot be read has none. */
  list(): Promise<Recent[]> {
    return this.#queue.run(async () => {
      const [stored, held] = await Promise.all([listStored().catch(() => []), heldLocks()]);
      const inMemory = [...this.#unsaved.values()].reverse().map(describe);
      return [...inMemory, ...stored.filter(({ id }) => !this.#unsaved.has(id))].map((about) => ({
        ...about,
        isOpen: held.has(lockOf(about.id)) || about.id === this.#held?.sitting.id,
        isUnsaved: this.#unsaved.has(about.id),
      }));
    });
  }

  read(id: string): Promise<Sitting | undefined> {
    return this.#queue.run(async () => {
      const unsaved = this.#unsaved.get(id);
      if (unsaved) return { ...unsaved };
      const found = await readStored(id).catch(() => undefined);
      if (!found) return undefined;
      const { about, snapshot, data } = found;
      const { link, playing, spent, time } = about;
      return { id, setup: readFragment(link), data, snapshot, playing, spent, storedAt: time };
    });
  }

  /** Deletes a sitting, and offers the room to those that were refused. */
  async delete(id: string): Promise<void> {
    const wasUnsaved = this.#unsaved.delete(id);
    await this.#queue.run(() => deleteStored([id])).catch((error) => (wasUnsaved ? undefined : Promise.reject(error)));
    for (const sitting of this.#unsaved.values()) this.keep(sitting);
    this.changed.fire();
  }

  async #write(sitting: Sitting): Promise<void> {
    const { snapshot, data } = sitting;
    const [about, before] = [describe(sitting), this.#written.get(sitting)];
    await writeStored(about, snapshot, snapshot !== before, data);
    sitting.storedAt = about.time;
    this.#written.set(sitting, snapshot);
    this.#steps.set(sitting, about.step);
    if (!before) await this.#dropBrief(MOST_BRIEF);
  }

  /** Drops all but the newest brief sittings that no tab is showing. Says whether there were any to drop. */
  async #dropBrief(most: number): Promise<boolean> {
    const [all, held] = await Promise.all([listStored(), heldLocks()]);
    const brief = all.filter(({ id, spent }) => spent < LASTING_SECONDS && !held.has(lockOf(id)));
    const isSurplus = (index: number): boolean =>
      index >= most || (index > 0 && storedBytes(brief.slice(0, index + 1)) > MOST_BRIEF_BYTES);
    const surplus = brief.filter((_, index) => isSurplus(index));
    if (surplus.length > 0) await deleteStored(surplus.map(({ id }) => id));

    const bytes = storedBytes(all);
    if (!this.#askedToTidy && (all.length > CROWDED.count || bytes > CROWDED.bytes)) {
      this.#askedToTidy = true;
      const text = `${all.length} saved runs take ${formatBytes(bytes)}. Delete those you no longer need, under Runs.`;
      this.#notices.show("hint", { text });
    }
    return surplus.length > 0;
  }
}

/** A sitting can wait long between being read and being entered, as behind a question. */
async function isOvertaken({ id, storedAt }: Sitting): Promise<boolean> {
  if (storedAt === undefined) return false;
  return (await listStored().catch(() => [])).some((about) => about.id === id && about.time !== storedAt);
}

function describe(sitting: Sitting): Stored {
  const { id, setup, snapshot, data, playing, spent } = sitting;
  return {
    version: VERSION,
    id,
    link: lastingFragment({ ...setup, trained: undefined }),
    title: `${dataTitle(setup.experiments[0])}: ${runTitles(setup.experiments).join(" · ")}`,
    step: savedStep(sitting),
    playing,
    spent,
    time: Date.now(),
    bytes: snapshot.reduce((sum, saved) => sum + (saved?.file.byteLength ?? 0), 0),
    data: data && { id: data.id, bytes: data.samples.values.byteLength },
  };
}
