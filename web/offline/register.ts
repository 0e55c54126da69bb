// The page's side of working offline.

import { dataUrls } from "virtual:data-urls";
import { bundledFile } from "../../pkg/saddle.js";
import type { Lab } from "../state/lab.ts";

/** Missing outside a secure context, as at a plain-http classroom address. */
const workers = import.meta.env.PROD ? (navigator.serviceWorker as ServiceWorkerContainer | undefined) : undefined;

const AFTER_FIRST_STEP_MS = 1500;

/** Tells the service worker, for as long as this tab lives, that its release's files are still needed. */
function holdRelease(): void {
  const entry = document.querySelector("script[type=module]") as HTMLScriptElement;
  navigator.locks.request(entry.src, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
}

/** What this tab has loaded, perhaps before any service worker of its release could see it. */
const used = new Set<string>();

function report(urls: Iterable<string>): void {
  void workers?.ready.then(({ active }) => active?.postMessage([...urls]));
}

function noteUse(urls: string[]): void {
  const fresh = urls.filter((url) => !used.has(url));
  for (const url of fresh) used.add(url);
  if (fresh.length > 0) report(fresh);
}

function register(): void {
  // Where storage is forbidden or full, the site still works online.
  workers?.register("./sw.js").catch((error) => console.warn("Saddle will not work offline.", error));
  workers?.addEventListener("controllerchange", () => report(used));
  const observer = new PerformanceObserver((loaded) => noteUse(loaded.getEntries().map(({ name }) => name)));
  observer.observe({ type: "resource", buffered: true });
}

/** Has the site stored for use offline. */
export function registerOffline(): void {
  if (!workers) return;
  holdRelease();
  register();
}

/** The same, once training has begun, so that it competes with nothing. A figure in another's page stores nothing. */
export function keepOffline(lab: Lab): void {
  if (!workers) return;
  holdRelease();
  if (lab.view.embed) return;

  const underWay = new Promise<void>((resolve) => {
    const check = (): void => void (lab.isUnderWay && resolve());
    lab.progressed.listen(check);
    lab.changed.listen(check);
    check();
  });
  void underWay.then(() => setTimeout(register, AFTER_FIRST_STEP_MS));

  // Data is fetched by the training worker, which this thread's observer does not see.
  lab.changed.listen(() => {
    const files = lab.records.flatMap(({ info }) => bundledFile(info.experiment) ?? []);
    noteUse(files.map((file) => dataUrls[file]));
  });
}
