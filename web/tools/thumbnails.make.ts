// Saves a picture of each preset of the gallery that has no thumbnail yet, from its trained run or by training it.

import { existsSync, writeFileSync } from "node:fs";
import { expect, LabPage, SMALL, test } from "../../tests/page/fixtures.ts";

const SIDE = 360;
const MOST_STEPS = 4000;

test.use({ deviceScaleFactor: SIDE / 240 });

// The `lab` fixture would count each missing thumbnail as an error.
test("thumbnails", async ({ page, backend }) => {
  const lab = new LabPage(page, backend);
  await lab.train(SMALL, 1);
  await lab.button("Gallery").click();
  const cards = page.getByRole("dialog").getByRole("link");
  await expect(cards.first()).toBeVisible();
  const names = await cards.evaluateAll((links) =>
    links.map((link) => new URLSearchParams((link as HTMLAnchorElement).hash.slice(1)).get("preset")),
  );
  await lab.button("Close").click();
  // Drawn small, so that the points stay visible.
  await page.addStyleTag({ content: ".tiles { --side: 240px !important }" });

  for (const name of names) {
    const file = new URL(`../../public/thumbnails/${name}.webp`, import.meta.url);
    if (existsSync(file)) continue;
    if (existsSync(new URL(`../../public/runs/${name}.safetensors`, import.meta.url))) {
      await lab.open(`trained=${name}&layers=generated`);
      await lab.passes(100);
    } else {
      await lab.train(`preset=${name}&speed=max&layers=real,generated,critic`, 2);
      await lab.playTo(Math.min((await lab.experiment()).steps, MOST_STEPS));
    }
    await expect(lab.pictures).toHaveJSProperty("width", SIDE);
    const picture = await lab.pictures.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL("image/webp", 0.85));
    writeFileSync(file, Buffer.from(picture.split(",")[1], "base64"));
    await lab.train(SMALL, 1);
  }
});
