// Defines <saddle-gan>. This file is all that a page loads until a figure comes near the screen.

import { messageOf } from "../lib/errors.ts";
import type { Lab } from "../state/lab.ts";
import { ATTRIBUTES, readAttributes } from "./attributes.ts";

/** Enough to hold the figure's place, so that nothing moves when it loads. */
const FRAME = `
  :host { display: block; box-sizing: border-box; width: 100%; height: 520px; contain: strict; }
  :host([hidden]) { display: none; }
  :host > p { margin: 0; padding: 12px 16px; overflow-wrap: anywhere; }`;

/** A GAN that trains live, in a worker, while it is on screen. Fires `progress` as it goes. */
export class SaddleGanElement extends HTMLElement {
  static readonly observedAttributes: readonly string[] = ATTRIBUTES;

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #watcher = new IntersectionObserver((entries) => {
    this.#onScreen = entries[entries.length - 1].isIntersecting;
    this.#sync();
  });
  #onScreen = false;
  /** The figure being loaded or shown, and the way to end it. */
  #current: { loading: Promise<Lab | undefined>; lab?: Lab; ending: AbortController } | undefined;

  constructor() {
    super();
    const frame = new CSSStyleSheet();
    frame.replaceSync(FRAME);
    this.#root.adoptedStyleSheets = [frame];
  }

  /** Steps finished so far. */
  get steps(): number {
    return this.#current?.lab?.step ?? 0;
  }

  get playing(): boolean {
    return this.#current?.lab?.playing ?? false;
  }

  async play(): Promise<void> {
    await (await this.#load())?.play();
  }

  async pause(): Promise<void> {
    await (await this.#load())?.pause();
  }

  /** Back to step 0, paused. */
  async reset(): Promise<void> {
    (await this.#load())?.reset();
  }

  connectedCallback(): void {
    this.#watcher.observe(this);
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then, and keeps its run.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#watcher.disconnect();
      this.#onScreen = false;
      this.#end();
    });
  }

  attributeChangedCallback(_: string, before: string | null, after: string | null): void {
    if (before === after) return;
    this.#end();
    // Attributes that are set together start one run.
    queueMicrotask(() => this.#sync());
  }

  #sync(): void {
    if (this.#onScreen) void this.#load();
    this.#current?.lab?.setOnScreen(this.#onScreen);
  }

  async #load(): Promise<Lab | undefined> {
    if (this.isConnected && !this.#current) {
      const ending = new AbortController();
      this.#current = { ending, loading: this.#mount(ending) };
    }
    return this.#current?.loading;
  }

  async #mount(ending: AbortController): Promise<Lab | undefined> {
    const { signal } = ending;
    try {
      const { mountFigure } = await import("./figure.tsx");
      const lab = await mountFigure(this.#root, readAttributes(this), signal);
      if (signal.aborted || !this.#current) return undefined;
      this.#current.lab = lab;
      lab.progressed.listen(() => this.dispatchEvent(new Event("progress")));
      this.#sync();
      return lab;
    } catch (error) {
      if (signal.aborted) return undefined;
      ending.abort();
      this.#showError(error);
      return undefined;
    }
  }

  #showError(error: unknown): void {
    const textContent = `This figure cannot be shown. ${messageOf(error)}`;
    this.#root.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent }));
  }

  #end(): void {
    this.#current?.ending.abort();
    this.#current = undefined;
    this.#root.replaceChildren();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "saddle-gan": SaddleGanElement;
  }
}

if (!customElements.get("saddle-gan")) customElements.define("saddle-gan", SaddleGanElement);
