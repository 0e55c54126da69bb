// Writes the bundled data sets to public/data as gzipped IDX files. docs/data.md says where the sources come from.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { fail, root } from "./shell.mjs";

/** @typedef {{ shape: number[], bytes: Uint8Array }} Samples */

const IDX_BYTES = 0x0800;
const FASHION_IMAGES = 10_000;
const EMOJI_SIDE = 32;
const FLAT_EMOJI = ["Flags", "Symbols", "Component"];
// As `Data::Words` has them.
const [WORD_LENGTH, ALPHABET] = [12, " abcdefghijklmnopqrstuvwxyz"];

/** @type {(path: string) => Samples} */
function fashion(path) {
  const idx = gunzipSync(readFileSync(path));
  const [magic, count, height, width] = [0, 4, 8, 12].map((offset) => idx.readUInt32BE(offset));
  if (magic !== IDX_BYTES + 3 || count < FASHION_IMAGES) fail("--fashion takes train-images-idx3-ubyte.gz");
  return { shape: [FASHION_IMAGES, height, width], bytes: idx.subarray(16, 16 + FASHION_IMAGES * height * width) };
}

/**
 * A reader of gzipped CSV, each row of which is a square image with values up to `white`, then a label.
 * @type {(side: number, white: number) => (path: string) => Samples}
 */
const labelledRows = (side, white) => (path) => {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
  const rows = lines.map((line) => line.split(",").map(Number));
  if (rows.some((row) => row.length !== side * side + 1)) fail(`${path} does not hold images of ${side}×${side}`);
  const values = rows.flatMap((row) => row.slice(0, -1));
  return { shape: [rows.length, side, side], bytes: Uint8Array.from(values, (x) => Math.round((x * 255) / white)) };
};

/** @type {(folder: string) => Samples} */
function emoji(folder) {
  const sheet = PNG.sync.read(readFileSync(join(folder, `img/google/sheets-clean/${EMOJI_SIDE}.png`)));
  const listed = JSON.parse(readFileSync(join(folder, "emoji.json"), "utf8"));
  const chosen = listed.filter((entry) => entry.has_img_google && !FLAT_EMOJI.includes(entry.category));
  const bytes = new Uint8Array(chosen.length * EMOJI_SIDE ** 2 * 3).map((_, i) => {
    const pixel = Math.floor(i / 3);
    const { sheet_x, sheet_y } = chosen[Math.floor(pixel / EMOJI_SIDE ** 2)];
    // Each cell of the sheet has a border of one pixel.
    const x = sheet_x * (EMOJI_SIDE + 2) + 1 + (pixel % EMOJI_SIDE);
    const y = sheet_y * (EMOJI_SIDE + 2) + 1 + (Math.floor(pixel / EMOJI_SIDE) % EMOJI_SIDE);
    const at = 4 * (y * sheet.width + x);
    return Math.round(255 - ((255 - sheet.data[at + (i % 3)]) * sheet.data[at + 3]) / 255);
  });
  return { shape: [chosen.length, EMOJI_SIDE, EMOJI_SIDE, 3], bytes };
}

/** @type {(path: string) => Samples} */
function words(path) {
  const plain = new RegExp(`^[a-z]{3,${WORD_LENGTH}}$`);
  const all = readFileSync(path, "utf8").split("\n");
  const chosen = all.filter((word) => plain.test(word)).filter((_, i) => i % 2 === 0);
  const text = chosen.map((word) => word.padEnd(WORD_LENGTH)).join("");
  return { shape: [chosen.length, WORD_LENGTH], bytes: Uint8Array.from(text, (letter) => ALPHABET.indexOf(letter)) };
}

/**
 * The name does not end in .gz, because some static servers would have the browser unpack it and others not.
 * @type {(name: string, samples: Samples) => void}
 */
function write(name, { shape, bytes }) {
  const header = Buffer.alloc(4 + 4 * shape.length);
  for (const [i, word] of [IDX_BYTES + shape.length, ...shape].entries()) header.writeUInt32BE(word, 4 * i);
  const file = gzipSync(Buffer.concat([header, bytes]), { level: 9 });
  writeFileSync(join(root, "public/data", `${name}.bin`), file);
  console.log(`${name}.bin: ${shape.join("×")}, ${file.length} bytes`);
}

const READERS = { fashion, digits: labelledRows(8, 16), mnist: labelledRows(28, 255), emoji, words };
const options = Object.fromEntries(Object.keys(READERS).map((name) => [name, { type: "string" }]));
const sources = Object.entries(parseArgs({ options }).values);
if (sources.length === 0) fail(`Give the source of one or more of: --${Object.keys(READERS).join(", --")}`);
for (const [name, path] of sources) write(name, READERS[name](path));
