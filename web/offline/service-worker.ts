// Serves the site offline. Code has its hash in its name, so a page loads only its own release's, from any cache.
// Everything else comes from the server while that answers, so a reload always brings the newest release.

import { anyRelease, dropUnusedReleases, isListed, keep, obtain, obtainRelease, pathOf, thisRelease } from "./store.ts";

declare const self: ServiceWorkerGlobalScope;

/** How long a server may take to start its answer, when there is a copy to fall back on. */
const PATIENCE_MS = 3000;

self.addEventListener("install", (event) => event.waitUntil(obtainRelease().then(() => self.skipWaiting())));

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim().then(dropUnusedReleases)));

// A page sends the URLs that it loaded before this worker could see them.
self.addEventListener("message", (event) => {
  const paths = (event.data as string[]).flatMap((url) => pathOf(url) ?? []).filter(isListed);
  const missing = async (path: string): Promise<unknown> => (await thisRelease(path)) ?? obtain(path);
  event.waitUntil(Promise.allSettled([...paths.map(missing), dropUnusedReleases()]));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = pathOf(request.url);
  if (request.method !== "GET" || path === undefined) return;
  if (path.startsWith("assets/")) event.respondWith(anyRelease(path).then((copy) => copy ?? fetch(request)));
  else if (isListed(path)) event.respondWith(serverFirst(event, path));
});

async function serverFirst(event: FetchEvent, path: string): Promise<Response> {
  const answer = fetch(event.request, { cache: "no-cache" }).catch(offline);
  const copy = await thisRelease(path);
  if (copy) {
    const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
    const first = await Promise.race([answer, late]);
    return first.status >= 400 ? copy : first;
  }
  const response = await answer;
  if (response.ok) event.waitUntil(keep(path, response.clone()));
  return response;
}

function offline(): Response {
  return new Response(null, { status: 503, statusText: "Offline: this file is kept only after it is used online" });
}
