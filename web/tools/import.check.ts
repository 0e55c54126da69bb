// Times the reading of large files in the page, and the longest that the page is held up. Run it on a quiet machine.

import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { encode } from "fast-png";
import { zipSync } from "fflate";
import { expect, SMALL, test } from "../../tests/page/fixtures.ts";

const fashion = async (): Promise<Buffer> => gunzipSync(await readFile("public/data/fashion.bin"));

/** The bundled images, repeated to the size of the whole training set. */
async function sixtyThousandImages(): Promise<Uint8Array> {
  const bundled = await fashion();
  const start = 4 + 4 * bundled[3];
  const file = Buffer.concat([bundled.subarray(0, start), Buffer.alloc(60_000 * 784, bundled.subarray(start))]);
  file.writeUInt32BE(60_000, 4);
  return gzipSync(file);
}

function millionRows(delimiter: string, mark: string): string {
  const row = (_: unknown, i: number): string =>
    [Math.sin(i), 100 * Math.cos(0.7 * i)].map((x) => x.toFixed(6).replace(".", mark)).join(delimiter);
  return `x${delimiter}y\n${Array.from({ length: 1_000_000 }, row).join("\n")}\n`;
}

async function sixtyThousandPictures(): Promise<Uint8Array> {
  const pixels = (await fashion()).subarray(-10_000 * 784);
  const pngs = Array.from({ length: 10_000 }, (_, i) =>
    encode({ width: 28, height: 28, channels: 1, data: pixels.subarray(784 * i, 784 * (i + 1)) }),
  );
  return zipSync(Object.fromEntries(Array.from({ length: 60_000 }, (_, i) => [`${i}.png`, pngs[i % pngs.length]])));
}

const FILES: [name: string, summary: string, make: () => string | Promise<Uint8Array>][] = [
  ["images-idx3-ubyte.gz", "60,000 grey images", sixtyThousandImages],
  ["points.csv", "1,000,000 points", () => millionRows(",", ".")],
  ["decimal-commas.csv", "1,000,000 points", () => millionRows(";", ",")],
  ["pictures.zip", "60,000 grey images", sixtyThousandPictures],
];

for (const [name, summary, make] of FILES) {
  test(`time to read ${name}`, async ({ lab, page }, info) => {
    writeFileSync(info.outputPath(name), await make());
    await lab.train(SMALL, 1);
    await lab.field("Data").selectOption("import");
    await expect(lab.field("Choose files")).toBeAttached();
    const tasks = await page.evaluateHandle(() => {
      const durations = [0];
      const observer = new PerformanceObserver((list) =>
        durations.push(...list.getEntries().map((task) => task.duration)),
      );
      observer.observe({ type: "longtask" });
      return durations;
    });
    const start = Date.now();
    await lab.field("Choose files").setInputFiles(info.outputPath(name));
    await page.waitForFunction(
      (text) => document.querySelector(".import-report")?.textContent?.includes(text),
      summary,
    );
    const longest = Math.max(50, ...(await tasks.jsonValue()));
    console.log(`${name}: ${summary} in ${Date.now() - start} ms, with no task of the page over ${longest} ms`);
  });
}
