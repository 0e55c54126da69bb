// Saves a picture of each preset of the gallery that has no thumbnail yet, from its trained run or by training it.

import { existsSync, writeFileSync } from "node:fs";
import { expect, LabPage, SMALL, test } from "../../tests/page/fixtures.ts";

const SIDE = 360;
const MOST_STEPS = 4000;

test.use({ deviceScaleFactor: SIDE / 240, bypassCSP: true });

// The `lab` fixture would count each missing thumbnail as an error.
test("thumbnails", async ({ page, backend }) => {
  const lab = new LabPage(page, backend);
  await lab.train(SMALL, 1);
  await lab.button("Gallery").click();
  const cards = page.locator(".cards a:has(img)");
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
      await expect.poll(async () => Number(await lab.step.textContent())).toBeGreaterThan(100);
    } else {
      await lab.train(`preset=${name}&speed=max&layers=real,generated,critic`, 2);
      await lab.playTo(Math.min((await lab.experiment()).steps, MOST_STEPS));
    }
    const tile = page.getByTestId("tile").first();
    await expect(tile.locator("canvas, li").first()).toBeVisible();
    await expect(page.getByText("Starting…")).toHaveCount(0);
    await expect(tile.locator("[data-stale]")).toHaveCount(0);
    const shot = `data:image/png;base64,${(await tile.locator("canvas, .lines").first().screenshot()).toString("base64")}`;
    const picture = await page.evaluate(
      async ([source, side]) => {
        const [image, canvas] = [
          new Image(),
          Object.assign(document.createElement("canvas"), { width: side, height: side }),
        ];
        image.src = source;
        await image.decode();
        const square = Math.min(image.width, image.height);
        canvas.getContext("2d")?.drawImage(image, 0, 0, square, square, 0, 0, side, side);
        return canvas.toDataURL("image/webp", 0.85);
      },
      [shot, SIDE] as const,
    );
    writeFileSync(file, Buffer.from(picture.split(",")[1], "base64"));
    await lab.train(SMALL, 1);
  }
});
