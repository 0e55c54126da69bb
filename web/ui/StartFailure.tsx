import { messageOf } from "../lib/errors.ts";

/** What a page shows in place of itself when its engine does not load. */
export function StartFailure({ error }: { error: unknown }) {
  return (
    <p class="alert" role="alert">
      Saddle could not start: {messageOf(error)}. Reload the page, in a current browser.
    </p>
  );
}
