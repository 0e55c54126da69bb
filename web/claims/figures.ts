// Measured numbers, as lines and as text.

import { formatValue } from "../common/format.ts";
import type { Line } from "../plot/Chart.tsx";
import type { ColourName } from "../ui/theme.ts";

export function solid(label: string, colour: ColourName, x: number[], y: number[]): Line {
  return { label, colour, x, y };
}

/** For what a formula says, as against what was measured. */
export function dashed(label: string, colour: ColourName, x: number[], y: number[]): Line {
  return { label, colour, x, y, dash: [4, 5] };
}

export function list(values: number[]): string {
  return values.map(formatValue).join(", ");
}

export function span(values: number[]): string {
  const [least, most] = [Math.min(...values), Math.max(...values)].map(formatValue);
  return least === most ? least : `${least} to ${most}`;
}

export function ends(values: number[]): string {
  return `${formatValue(values[0])} → ${formatValue(values.at(-1))}`;
}
