// A Web Lock is freed when its holder dies, however it dies. Plain http and blocked storage have none.

/** Takes a lock if it is free, and gives the function that frees it. */
export function hold(name: string): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(undefined);
    const granted = (lock: Lock | null) => (lock ? new Promise<void>((free) => resolve(free)) : resolve(undefined));
    navigator.locks.request(name, { ifAvailable: true }, granted).catch(() => resolve(undefined));
  });
}

export function whenFreed(name: string, signal: AbortSignal, then: () => void): void {
  navigator.locks.request(name, { signal }, then).catch(() => undefined);
}

/** The names of the locks that any tab holds. */
export async function heldLocks(): Promise<Set<string | undefined>> {
  const state = await navigator.locks?.query().catch(() => undefined);
  return new Set(state?.held?.map(({ name }) => name));
}
