// Each dialog is fetched when it is first opened.

import type { ComponentType } from "preact";
import { usePart } from "../parts.ts";
import type { DialogProps } from "./props.ts";

const DIALOGS = {
  gallery: async () => (await import("./Gallery.tsx")).Gallery,
  lessons: async () => (await import("./Gallery.tsx")).Lessons,
  runs: async () => (await import("./Runs.tsx")).Runs,
  data: async () => (await import("./OwnData.tsx")).OwnData,
  question: async () => (await import("./QuestionDialog.tsx")).QuestionDialog,
  draw: async () => (await import("./Draw.tsx")).Draw,
  json: async () => (await import("./Json.tsx")).Json,
  export: async () => (await import("./Export.tsx")).Export,
  embed: async () => (await import("./Share.tsx")).Embed,
  link: async () => (await import("./Share.tsx")).Link,
  device: async () => (await import("./Device.tsx")).Device,
} satisfies Record<string, () => Promise<ComponentType<DialogProps>>>;

export type DialogName = keyof typeof DIALOGS;

export function Dialogs({ name, ...props }: DialogProps & { name: DialogName }) {
  const part = usePart(props.lab, async () => ({ Chosen: await DIALOGS[name]() }), true, props.onClose);
  return part ? <part.Chosen {...props} /> : null;
}
