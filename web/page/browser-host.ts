import type { Host } from "../state/host.ts";

/** The address changes a moment before its event. A write in between would replace the link that was just followed. */
let heard = location.hash;
addEventListener("hashchange", () => {
  heard = location.hash;
});

/** The tab itself. An entry of its history keeps its state through a reload, a crash and a reopened tab. */
export const browserHost: Host = {
  spawn: () => new Worker(new URL("../worker/worker.ts", import.meta.url), { type: "module" }),
  address: {
    read: () => location.hash.slice(1),
    sitting: () => history.state?.sitting,
    listen: (onChange) => addEventListener("hashchange", onChange),
    write(fragment, how, sitting) {
      if (location.hash !== heard) return;
      if (fragment !== this.read()) history[`${how}State`]({ sitting }, "", `#${fragment}`);
      else if (sitting !== history.state?.sitting) history.replaceState({ sitting }, "");
      heard = location.hash;
    },
  },
};
