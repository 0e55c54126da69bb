// Sittings in IndexedDB. What is stored must open in every later release; tests/page/storage.spec.ts pins version 1.
//
//   about/<id>     a Stored, which is all that the list of recent runs reads
//   snapshot/<id>  a Snapshot
//   data/<id>      an OwnData, for as long as some Stored names it

import { createStore, promisifyRequest as done } from "idb-keyval";
import type { OwnData } from "../lib/trainer.ts";
import type { Snapshot } from "../worker/messages.ts";
import type { KeptData } from "./sitting.ts";

export const VERSION = 1;

export interface Stored {
  version: typeof VERSION;
  id: string;
  /** The fragment of a link that holds the whole experiments and the view. */
  link: string;
  title: string;
  step: number;
  playing: boolean;
  spent: number;
  /** When it was written, in ms since 1970. */
  time: number;
  /** Of the snapshot. */
  bytes: number;
  data?: { id: string; bytes: number };
}

const inStore = createStore("saddle", "runs");

/** All or nothing, so that a tab that closes in the middle of a save leaves the save before it whole. */
async function transact<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  return inStore(mode, async (store) => {
    const { transaction } = store;
    const ended = new Promise<boolean>((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
    const result = await work(store).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    });
    if (!(await ended)) throw transaction.error ?? new Error("the browser cancelled it");
    return result;
  });
}

/** Those of later releases too, whose data must not be swept away. */
const everyStored = (store: IDBObjectStore): Promise<Stored[]> =>
  done(store.getAll(IDBKeyRange.bound("about/", "about0")));

/** The newest first. */
export async function listStored(): Promise<Stored[]> {
  const all = await transact("readonly", everyStored);
  return all.filter(({ version }) => version === VERSION).sort((a, b) => b.time - a.time);
}

export function readStored(id: string): Promise<{ about: Stored; snapshot: Snapshot; data?: KeptData } | undefined> {
  return transact("readonly", async (store) => {
    const about: Stored | undefined = await done(store.get(`about/${id}`));
    if (about?.version !== VERSION) return undefined;
    const snapshot: Snapshot = await done(store.get(`snapshot/${id}`));
    const samples: OwnData | undefined = about.data && (await done(store.get(`data/${about.data.id}`)));
    return { about, snapshot, data: about.data && samples && { id: about.data.id, samples } };
  });
}

/** Data, and a snapshot that is not new, are written only if they are missing. */
export function writeStored(about: Stored, snapshot: Snapshot, isNew: boolean, data?: KeptData): Promise<void> {
  return transact("readwrite", async (store) => {
    const lacks = async (key: string): Promise<boolean> => (await done(store.count(key))) === 0;
    if (data && (await lacks(`data/${data.id}`))) store.put(data.samples, `data/${data.id}`);
    if (isNew || (await lacks(`snapshot/${about.id}`))) store.put(snapshot, `snapshot/${about.id}`);
    store.put(about, `about/${about.id}`);
  });
}

export function deleteStored(ids: string[]): Promise<void> {
  return transact("readwrite", async (store) => {
    const all = await everyStored(store);
    const needed = new Set(all.filter(({ id }) => !ids.includes(id)).map(({ data }) => data?.id));
    for (const { id, data } of all.filter(({ id }) => ids.includes(id))) {
      store.delete(`about/${id}`);
      store.delete(`snapshot/${id}`);
      if (data && !needed.has(data.id)) store.delete(`data/${data.id}`);
    }
  });
}

/** Data that several of them share is counted once. */
export function storedBytes(list: Stored[]): number {
  const sets = new Map(list.map(({ data }) => [data?.id, data?.bytes ?? 0]));
  return [...list.map(({ bytes }) => bytes), ...sets.values()].reduce((sum, bytes) => sum + bytes, 0);
}
