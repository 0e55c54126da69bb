export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** An error of the same kind as those with which the engine refuses its input. */
export function invalidInput(message: string): Error {
  return Object.assign(new Error(message), { name: "InvalidInput" });
}
