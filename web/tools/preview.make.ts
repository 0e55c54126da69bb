import { fileURLToPath } from "node:url";
import { expect, test } from "../../tests/page/fixtures.ts";

// The proportions that link previews are cropped to.
test.use({ viewport: { width: 1200, height: 630 } });

test("the picture of a link preview", async ({ lab, page }) => {
  await lab.train("speed=max", 1000);
  await expect(lab.chart("Modes found")).toContainText("modes 8");
  await page.screenshot({ path: fileURLToPath(new URL("../../public/preview.png", import.meta.url)) });
});
