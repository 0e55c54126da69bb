// Sizes and times in words, to two digits.

type Scale = [unit: string, size: number][];

const BYTES: Scale = [
  ["gigabyte", 1e9],
  ["megabyte", 1e6],
  ["kilobyte", 1e3],
];

const SECONDS: Scale = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

function inUnits(value: number, scale: Scale, unitDisplay: "short" | "long"): string {
  const [unit, size] = scale.find(([, size]) => value >= size) ?? scale[scale.length - 1];
  return (value / size).toLocaleString("en-US", { style: "unit", unit, unitDisplay, maximumSignificantDigits: 2 });
}

export const formatBytes = (bytes: number): string => inUnits(bytes, BYTES, "short");

export const formatDuration = (seconds: number): string => inUnits(seconds, SECONDS, "long");
