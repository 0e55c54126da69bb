import { Signal } from "../common/signal.ts";

export interface Offer {
  label: string;
  take: () => unknown;
}

export interface Notice {
  text: string;
  offers?: Offer[];
}

/** A hint is no fault, and goes away by itself. */
export type Topic = "storage" | "error" | "hint";

/** What the page has to say. A new notice replaces the last one of its topic. */
export class Notices {
  readonly changed = new Signal();
  readonly shown = new Map<Topic, Notice>();

  show(topic: Topic, notice: Notice): void {
    this.shown.set(topic, notice);
    this.changed.fire();
  }

  clear(...topics: Topic[]): void {
    if (topics.filter((topic) => this.shown.delete(topic)).length > 0) this.changed.fire();
  }
}
