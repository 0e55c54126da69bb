import { nameData } from "../../state/own-data.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { Import } from "../import/Import.tsx";
import { changeData } from "../settings/change-data.ts";
import type { DialogProps } from "./props.ts";

export function OwnData({ lab, dropped, onClose }: DialogProps) {
  return (
    <Dialog title="Your data" onClose={onClose}>
      <Import
        files={dropped}
        onUse={(samples) => {
          changeData(lab, nameData(samples), samples);
          onClose();
        }}
      />
    </Dialog>
  );
}
