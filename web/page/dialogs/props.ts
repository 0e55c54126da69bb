import type { Lab } from "../../state/lab.ts";

export interface DialogProps {
  lab: Lab;
  /** Files that were dropped on the page. */
  dropped?: File[];
  onClose: () => void;
}
