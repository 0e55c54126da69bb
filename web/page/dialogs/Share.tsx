import { useRef, useState } from "preact/hooks";
import { dataTitle } from "../../state/catalogue.ts";
import type { Lab } from "../../state/lab.ts";
import { lastingLink } from "../../state/link.ts";
import { PANELS, type Panel, toggled } from "../../state/view.ts";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Toggle } from "../../ui/fields.tsx";
import { isOwn } from "../../worker/messages.ts";
import type { DialogProps } from "./props.ts";

function Privacy({ lab }: { lab: Lab }) {
  const own = lab.experiments.find(({ data }) => isOwn(data));
  if (!own) return null;
  return (
    <p>
      The link does not hold your data, only its name and shape: whoever opens it needs <b>{dataTitle(own)}</b> too. To
      share the data as well, save a run file under Runs.
    </p>
  );
}

export function Embed({ lab, onClose }: DialogProps) {
  const [panels, setPanels] = useState<Panel[]>(["samples", "controls"]);
  const field = useRef<HTMLTextAreaElement>(null);
  const source = lastingLink({ ...lab.setup, view: { ...lab.view, lesson: undefined, embed: panels } });
  const snippet = `<iframe src="${source.replaceAll("&", "&amp;")}" title="A GAN training in Saddle" width="100%" height="600" style="border: 0" loading="lazy"></iframe>`;
  const toggle = (panel: Panel): void => {
    const next = toggled(panels, panel);
    if (next.length > 0) setPanels(next);
  };
  return (
    <Dialog title="Embed this run" onClose={onClose}>
      <p>The figure trains in the reader's browser, and only while it is on screen.</p>
      <Privacy lab={lab} />
      <fieldset aria-label="Panels">
        {(Object.keys(PANELS) as Panel[]).map((panel) => (
          <Toggle key={panel} label={PANELS[panel]} on={panels.includes(panel)} onToggle={() => toggle(panel)} />
        ))}
      </fieldset>
      <textarea ref={field} aria-label="Snippet" rows={6} readOnly value={snippet} />
      <div class="dialog-foot">
        <CopyButton label="Copy snippet" text={() => snippet} onRefused={() => field.current?.select()} />
      </div>
    </Dialog>
  );
}

/** Shown when the browser keeps the clipboard from the page, or the link leaves something out. */
export function Link({ lab, onClose }: DialogProps) {
  return (
    <Dialog title="The link to this run" onClose={onClose}>
      <Privacy lab={lab} />
      <p>If the link is not on your clipboard, copy it from here.</p>
      <textarea
        aria-label="Link"
        rows={6}
        readOnly
        value={lastingLink(lab.setup)}
        onFocus={(event) => event.currentTarget.select()}
      />
    </Dialog>
  );
}
