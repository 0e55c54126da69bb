/** The first index below `length` at which the rising `key` passes `bound`, or `length`. */
export function firstAbove(length: number, key: (index: number) => number, bound: number): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(middle) > bound) high = middle;
    else low = middle + 1;
  }
  return low;
}
