import { presets, readData, Trainer } from "saddle-gan";
import "saddle-gan/element";

const run = await Trainer.create({ preset: presets["ring-fogan"].name, seed: 1 });
const before = (await run.metrics(5000)).tv;
await run.step(300);
const after = (await run.metrics(5000)).tv;

const fashion = await Trainer.create({ preset: "fashion-fogan" });
const pixels = (await fashion.real(1)).length;
const [rows] = (await readData([new File(["x,y\n1,2\n3,4\n5,7\n"], "points.csv")])).shape;

const output = document.body.appendChild(document.createElement("output"));
output.textContent = JSON.stringify({ steps: run.steps, before, after, pixels, rows });

/** Never called: it fails to compile if the types have decayed to `any`. */
export function misuse() {
  // @ts-expect-error
  Trainer.create({ preset: "ring-fogan", batch: "many" });
  // @ts-expect-error
  document.createElement("saddle-gan").steps.length;
}
