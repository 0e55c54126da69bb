/** Marching squares on an n×n lattice: calls `segment` with the ends, in lattice units, of each piece of a level set. */
export function traceContour(
  values: Float32Array,
  n: number,
  level: number,
  segment: (x0: number, y0: number, x1: number, y1: number) => void,
): void {
  const ends: number[] = [];
  const cross = (x0: number, y0: number, x1: number, y1: number): void => {
    const from = values[y0 * n + x0] - level;
    const to = values[y1 * n + x1] - level;
    if (from < 0 === to < 0) return;
    const t = from / (from - to);
    ends.push(x0 + t * (x1 - x0), y0 + t * (y1 - y0));
  };
  for (let y = 0; y + 1 < n; y++) {
    for (let x = 0; x + 1 < n; x++) {
      const at = y * n + x;
      const isBelow = values[at] < level;
      // Most cells lie on one side.
      if (
        isBelow === values[at + 1] < level &&
        isBelow === values[at + n] < level &&
        isBelow === values[at + n + 1] < level
      )
        continue;
      cross(x, y, x + 1, y);
      cross(x + 1, y, x + 1, y + 1);
      cross(x + 1, y + 1, x, y + 1);
      cross(x, y + 1, x, y);
      for (let i = 0; i < ends.length; i += 4) segment(ends[i], ends[i + 1], ends[i + 2], ends[i + 3]);
      ends.length = 0;
    }
  }
}
