/** For a worker. Its page hears only of uncaught errors, and a panic in the wasm's own tasks is a rejection. */
export function reportRejections(): void {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    reportError(event.reason);
  });
}
