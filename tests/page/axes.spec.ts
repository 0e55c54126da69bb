// Axes and latent paths. These need no browser.

import { expect, test } from "@playwright/test";
import { ticks } from "../../web/plot/ticks.ts";
import { fitAxes, pathLatents } from "../../web/worker/probes.ts";

const labels = (centre: number, unit: number): string[] =>
  ticks({ name: "", centre, unit }, 400).map(([, text]) => text);

test("ticks are round, and have the digits that tell them apart", () => {
  expect(labels(0, 1)).toEqual(["-1.0", "-0.5", "0", "0.5", "1.0"]);
  expect(labels(1e6, 2)).toEqual(["999998", "999999", "1000000", "1000001", "1000002"]);
  expect(labels(3e-9, 1e-9)).toEqual(["2.0e-9", "2.5e-9", "3.0e-9", "3.5e-9", "4.0e-9"]);
  for (let power = -30; power <= 30; power += 0.37) {
    for (const centre of [0, -0.7, 13, 4321]) {
      const found = labels(centre * 10 ** power, 10 ** power).map(Number);
      expect(found.length > 1 && found.every((value, i) => i === 0 || value > found[i - 1]), String(found)).toBe(true);
    }
  }
});

test("axes pass over an outlier, and give a constant column some room", () => {
  const points = Float32Array.from({ length: 2000 }, (_, i) => (i % 2 ? 7 : i === 0 ? 1e9 : i % 10));
  expect(fitAxes(points, 2, ["age"])).toEqual([
    { name: "age", centre: 4, unit: 4 },
    { name: "column 2", centre: 7, unit: 1 },
  ]);
});

test("a path between normal latents keeps their length", () => {
  const corners = Float32Array.from({ length: 18 }, (_, i) => (i % 4 === 0 || i % 4 === 3 ? 1 : 0));
  const path = pathLatents({ kind: "normal", dim: 2 }, corners, 8);
  for (let i = 0; i < 128; i += 2) expect(Math.hypot(path[i], path[i + 1])).toBeCloseTo(1, 5);
  expect([...pathLatents({ kind: "uniform", dim: 2 }, corners, 8).subarray(4, 6)]).toEqual([0.75, 0.25]);
});
