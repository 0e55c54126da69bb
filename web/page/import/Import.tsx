import type { Experiment } from "../../../pkg/saddle.js";
import type { OwnData } from "../../lib/trainer.ts";

interface Props {
  files?: File[];
  needed?: { data: Experiment["data"]; source?: string };
  onUse: (data: OwnData) => void;
}

export function Import(_: Props) {
  return null;
}
