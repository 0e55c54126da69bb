/** A measured value, to three significant digits. */
export function formatValue(value: number | null | undefined): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e5)) return value.toExponential(1).replace(".0e", "e").replace("e+", "e");
  return String(size >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** A setting, short enough for its field. */
export function formatSetting(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(7)));
}

const counts = new Intl.NumberFormat("en-US");

export function formatCount(value: number): string {
  return counts.format(value);
}
