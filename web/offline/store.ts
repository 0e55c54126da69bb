// The service worker's copies of the site: one cache for each release, holding only files that match its hashes.

import type { Release } from "./release.ts";

declare const self: ServiceWorkerGlobalScope;
/** Set by scripts/vite/offline.ts. */
declare const RELEASE: Release;

const { scope } = self.registration;
// Other sites, and other copies of this one, may share the origin.
const PREFIX = `saddle ${scope} `;
const CURRENT = PREFIX + RELEASE.id;

/** The path of a URL within the site. */
export function pathOf(url: string): string | undefined {
  const bare = url.replace(/[?#].*/, "");
  return bare.startsWith(scope) ? bare.slice(scope.length) || "index.html" : undefined;
}

export const isListed = (path: string): boolean => Object.hasOwn(RELEASE.hashes, path);

export async function thisRelease(path: string): Promise<Response | undefined> {
  return caches.match(scope + path, { cacheName: CURRENT });
}

export async function anyRelease(path: string): Promise<Response | undefined> {
  return (await thisRelease(path)) ?? caches.match(scope + path);
}

/** Keeps a response if it is this release's file, and says whether it was. */
export async function keep(path: string, response: Response): Promise<boolean> {
  const body = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  if (btoa(String.fromCharCode(...digest)) !== RELEASE.hashes[path]) return false;
  // A fresh response, since a navigation refuses one that was redirected.
  const copy = new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
  await (await caches.open(CURRENT)).put(scope + path, copy);
  return true;
}

/** Gets a file into this release's cache: from an earlier one if it is unchanged, or else from the server. */
export async function obtain(path: string): Promise<void> {
  const known = await anyRelease(path);
  if (known && (await keep(path, known))) return;
  if (await keep(path, await fetch(scope + path, { cache: "no-cache" }))) return;
  throw new Error(`${path} on the server is not of this release`);
}

/** Fails unless the pages are whole, so that a half-uploaded release never replaces a working one. */
export async function obtainRelease(): Promise<void> {
  await Promise.all(
    Object.keys(RELEASE.hashes).map(async (path) => {
      if (!RELEASE.onUse.includes(path) || (await anyRelease(path))) await obtain(path);
    }),
  );
}

/** Deletes the earlier releases that no tab still runs. A tab holds a lock named by its entry script's URL. */
export async function dropUnusedReleases(): Promise<void> {
  // A newer worker may be filling its own cache.
  if (self.registration.installing || self.registration.waiting) return;
  const { held = [] } = await navigator.locks.query();
  const scripts = held.flatMap(({ name }) => (name?.startsWith(scope) ? [name] : []));
  for (const cacheName of await caches.keys()) {
    if (!cacheName.startsWith(PREFIX) || cacheName === CURRENT) continue;
    const needed = async (script: string): Promise<boolean> =>
      Boolean(await caches.match(script, { cacheName })) && !(await caches.match(script, { cacheName: CURRENT }));
    if (!(await Promise.all(scripts.map(needed))).includes(true)) await caches.delete(cacheName);
  }
}
