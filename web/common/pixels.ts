/** Copies the first image of `values`, in [-1, 1], to a place in `target`. With fewer than three channels it is grey. */
export function writeRgba(
  values: Float32Array,
  [height, width, channels]: number[],
  target: ImageData,
  left: number,
  top: number,
): void {
  const { data } = target;
  const next = channels < 3 ? 0 : 1;
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0, to = 4 * ((top + y) * target.width + left); x < width; x++, from += channels, to += 4) {
      data[to] = 127.5 * (1 + values[from]);
      data[to + 1] = 127.5 * (1 + values[from + next]);
      data[to + 2] = 127.5 * (1 + values[from + 2 * next]);
      data[to + 3] = 255;
    }
  }
}
