import { useState } from "preact/hooks";
import type { Lab } from "../state/lab.ts";
import { Toggle } from "../ui/fields.tsx";
import { useSignal } from "../ui/hooks.ts";
import { type DialogName, Dialogs } from "./dialogs/Dialogs.tsx";
import { Header } from "./Header.tsx";
import { Panels } from "./Panels.tsx";
import { usePart, useUnderWay } from "./parts.ts";
import { EmbedCredit, Status } from "./Status.tsx";
import { useDrop } from "./use-drop.ts";

export function App({ lab }: { lab: Lab }) {
  useSignal(lab.changed);
  const [dialog, setDialog] = useState<DialogName>();
  const [dropped, setDropped] = useState<File[]>();
  const { embed, lesson } = lab.view;
  // A lesson starts with the settings folded away, which leaves its runs more room.
  const [settingsChoice, setSettingsChoice] = useState<boolean>();
  const settingsShown = !embed && (settingsChoice ?? !lesson);
  const settings = usePart(lab, () => import("./settings/Settings.tsx"), useUnderWay(lab) && settingsShown);
  const lessons = usePart(lab, () => import("./LessonCard.tsx"), !embed && lesson !== undefined);

  const close = (): void => {
    setDialog(undefined);
    setDropped(undefined);
  };
  const isDragging = useDrop(!embed, (coming) =>
    lab.attempt(async () => {
      const files = await coming;
      if (files.length === 1 && /\.safetensors$/i.test(files[0].name)) {
        close();
        return lab.openRunFile(files[0]);
      }
      if (files.length === 0) throw new Error("What was dropped holds no files.");
      setDropped(files);
      if (!lab.opener.question?.needed) setDialog("data");
    }),
  );
  const shownDialog = !embed && lab.opener.question ? "question" : dialog;

  return (
    <div class={embed ? "app embedded" : "app"}>
      {!embed && <Header lab={lab} onOpen={setDialog} />}
      <main aria-busy={lab.opening}>
        {embed && <h1 class="unseen">A GAN training in Saddle</h1>}
        <Panels
          lab={lab}
          control={
            !embed && <Toggle label="Settings" on={settingsShown} onToggle={() => setSettingsChoice(!settingsShown)} />
          }
          banner={
            lesson &&
            !embed &&
            (lessons ? <lessons.LessonCard key={lesson} lab={lab} name={lesson} /> : <div class="lesson" />)
          }
          column={
            settingsShown && (settings ? <settings.Settings lab={lab} onOpen={setDialog} /> : <div class="settings" />)
          }
        />
        {isDragging && !shownDialog && <p class="drop-target">Drop a run file, or your own data</p>}
      </main>
      {embed ? <EmbedCredit lab={lab} /> : <Status lab={lab} onOpen={setDialog} />}
      {shownDialog && <Dialogs key={shownDialog} name={shownDialog} lab={lab} dropped={dropped} onClose={close} />}
    </div>
  );
}
