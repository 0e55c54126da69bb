import { Dialog } from "../../ui/Dialog.tsx";
import { webGpuAdvice } from "../advice.ts";
import type { DialogProps } from "./props.ts";

export function Device({ lab, onClose }: DialogProps) {
  return (
    <Dialog title="How to get WebGPU" onClose={onClose}>
      <p>{lab.records[0]?.info.fallback}. Everything works on the CPU, but large nets train more slowly.</p>
      <p>{webGpuAdvice()}</p>
    </Dialog>
  );
}
