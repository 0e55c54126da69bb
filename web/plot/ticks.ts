import { type Axis, EXTENT } from "../worker/protocol.ts";

const TICK_PIXELS = 80;
const TICK_REACH = 1.05;

export const inView = (value: number, axis?: Axis): number => (axis ? (value - axis.centre) / axis.unit : value);

/** With as many digits as tell apart values that are `step` apart. */
export function formatOn(value: number, step: number): string {
  const power = Math.floor(Math.log10(step) + 1e-9);
  if (Math.abs(value) < 10 ** power / 2) return "0";
  if (power < 5 && power >= (Math.abs(value) < 1e-3 ? -4 : -9)) return value.toFixed(Math.max(0, -power));
  const digits = Math.floor(Math.log10(Math.abs(value)) + 1e-9) - power;
  return value.toExponential(Math.max(0, Math.min(digits, 8))).replace("e+", "e");
}

/** Round values along an axis `length` pixels long, clear of its ends: each one's place in the view, and its label. */
export function ticks(axis: Axis, length: number): [place: number, label: string][] {
  const rough = (2 * EXTENT * axis.unit) / Math.max(4, length / TICK_PIXELS);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => 1.3 * factor * power >= rough) ?? 10);
  const first = Math.ceil((axis.centre - TICK_REACH * axis.unit) / step);
  const count = Math.floor((axis.centre + TICK_REACH * axis.unit) / step) - first + 1;
  return Array.from({ length: count }, (_, i) => [
    inView((first + i) * step, axis),
    formatOn((first + i) * step, step),
  ]);
}
