import type { Lab } from "../state/lab.ts";
import { lastingLink } from "../state/link.ts";
import { CopyButton } from "../ui/CopyButton.tsx";
import { ThemeButton } from "../ui/ThemeButton.tsx";
import { isOwn } from "../worker/messages.ts";
import type { DialogName } from "./dialogs/Dialogs.tsx";

export function Header({ lab, onOpen }: { lab: Lab; onOpen: (dialog: DialogName) => void }) {
  const opener = (dialog: DialogName, label: string) => (
    <button type="button" class="quiet" aria-haspopup="dialog" onClick={() => onOpen(dialog)}>
      {label}
    </button>
  );
  return (
    <header class="masthead">
      <h1>
        <img src="./icon.svg" alt="" width="22" height="22" />
        Saddle
      </h1>
      <nav aria-label="Explore">
        {opener("gallery", "Gallery")}
        {opener("lessons", "Lessons")}
        <a class="button quiet" href="./claims.html">
          Papers
        </a>
        {opener("runs", "Runs")}
        {opener("export", "Export")}
        {opener("embed", "Embed")}
      </nav>
      <CopyButton
        label="Copy link"
        text={() => lastingLink(lab.setup)}
        onCopied={() => lab.experiments.some(({ data }) => isOwn(data)) && onOpen("link")}
        onRefused={() => onOpen("link")}
      />
      <ThemeButton />
    </header>
  );
}
