// The inside of <saddle-gan>: the page's own state, worker and panels, in a shadow root.

import { render } from "preact";
import "../style/base.css";
import "../style/layout.css";
import "../style/stage.css";
import "../style/panels.css";
import "../style/notices.css";
import { messageOf } from "../lib/errors.ts";
import { Panels } from "../page/Panels.tsx";
import { StepCount } from "../page/Transport.tsx";
import { Lab } from "../state/lab.ts";
import { readFragment } from "../state/link.ts";
import { useSignal } from "../ui/hooks.ts";
import { font } from "../ui/theme.ts";
import type { FigureOptions } from "./attributes.ts";
import "./figure.css";
import { spawn } from "./spawn.ts";
import { followTheme } from "./theme.ts";

/** All of this build's CSS. Set by scripts/vite/styles.ts. */
declare const STYLE_SHEET: string;

const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE_SHEET);

/** Shows a figure in `root` until `signal` is aborted. Resolves once its runs have opened, held until on screen. */
export async function mountFigure(root: ShadowRoot, options: FigureOptions, signal: AbortSignal): Promise<Lab> {
  const { fragment, src, paused, label } = options;
  const file = src ? await download(src, signal) : undefined;
  signal.throwIfAborted();
  const lab = await Lab.start({ spawn, address: { read: () => fragment, write() {}, listen() {} } }, file);
  if (signal.aborted) lab.destroy();
  signal.throwIfAborted();
  signal.addEventListener("abort", () => lab.destroy());
  // After a bad link the page shows its default run. A figure must not pass that off as the author's.
  const { embed = [] } = readFragment(fragment).view;

  const holder = Object.assign(document.createElement("div"), { className: "holder" });
  holder.style.font = font(14);
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  root.replaceChildren(holder);
  render(<Figure lab={lab} label={label} />, holder);
  signal.addEventListener("abort", () => render(null, holder));
  signal.addEventListener("abort", followTheme(holder.children[0]));

  await opened(lab, signal);
  const failure = lab.notices.shown.get("error");
  if (failure && !failure.offers?.length && lab.records.length === 0) throw new Error(failure.text);
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches && embed.includes("controls");
  if (paused || isStill) await lab.pause();
  return lab;
}

async function download(src: string, signal: AbortSignal): Promise<File> {
  try {
    const response = await fetch(src, { signal });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new File([await response.blob()], src);
  } catch (cause) {
    throw new Error(`src: ${src} could not be loaded (${messageOf(cause)})`, { cause });
  }
}

function opened(lab: Lab, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve());
    const check = (): void => void (lab.opening || resolve());
    lab.changed.listen(check);
    check();
  });
}

function Figure({ lab, label }: { lab: Lab; label: string }) {
  useSignal(lab.changed);
  return (
    <figure class="figure embedded" aria-label={label} aria-busy={lab.opening}>
      <Panels lab={lab} />
      {!lab.view.embed?.includes("controls") && (
        <div class="status">
          <StepCount lab={lab} />
        </div>
      )}
    </figure>
  );
}
