import { nameData } from "../../state/own-data.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { changeData } from "../settings/change-data.ts";
import { Importer } from "./Importer.tsx";
import type { DialogProps } from "./props.ts";

export function OwnData({ lab, dropped, onClose }: DialogProps) {
  return (
    <Dialog title="Your data" onClose={onClose}>
      <Importer
        files={dropped}
        onUse={(samples) => {
          changeData(lab, nameData(samples), samples);
          onClose();
        }}
      />
    </Dialog>
  );
}
