import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect, expectRedraw, SMALL, test } from "./fixtures.ts";

async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const results = await page.evaluate<axe.AxeResults>("axe.run()");
  return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

const sidewaysScroll = (page: Page): Promise<number> =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

test("axe finds no violation, light or dark, in any dialog or in an embed", async ({ lab, page }) => {
  await lab.train("lesson=penalty&layers=real,critic,mesh", 2);
  await expect(lab.chart("Total variation")).toBeVisible();
  await lab.button("Settings").click();
  await page.getByText("Networks").click();
  await page.getByText("All other settings").click();
  expect(await violations(page)).toEqual([]);
  await expectRedraw(lab.pictures.first(), () => lab.button("Dark theme").click());
  await lab.button("Slow motion").click();
  expect(await violations(page)).toEqual([]);

  for (const opener of ["Gallery", "Lessons", "Export", "Embed", "Runs", "Draw your own", "Edit as JSON"]) {
    await lab.button(opener).click();
    await expect(page.getByRole("dialog")).toBeVisible();
    expect(await violations(page)).toEqual([]);
    await page.keyboard.press("Escape");
    await expect(lab.button(opener)).toBeFocused();
  }
  await lab.open(`${SMALL}&stop=3&embed=samples,controls,curves`);
  await lab.pausedAt(3);
  expect(await violations(page)).toEqual([]);
});

test("it works by keyboard alone, with reduced motion", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.train(SMALL, 2);
  const tabTo = async (name: string): Promise<void> => {
    const target = lab.button(name).or(lab.field(name));
    await expect(target).toBeVisible();
    for (let i = 0; i < 80 && !(await target.evaluate((element) => element.matches(":focus"))); i++) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  const press = async (name: string, key = "Enter"): Promise<void> => {
    await tabTo(name);
    await page.keyboard.press(key);
  };
  await press("Step");
  await lab.pausedAt(3);
  await press("Slow motion");
  await expect(lab.button("Hold")).toHaveAttribute("aria-pressed", "true");
  await press("Next");
  await expect(page.getByTestId("caption")).toContainText("2 of 5");
  await press("Draw your own");
  await press("Drawing", "Shift+ArrowRight");
  await press("Train on it");
  await expect(lab.field("Data")).toHaveValue("drawing");
  await lab.pausedAt(2);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("at 1920×1080 nothing scrolls sideways or moves while it trains", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await lab.train(SMALL, 1);
  await expect(lab.chart("Total variation")).toBeVisible();
  const boxes = (): Promise<string[]> =>
    page
      .locator("button:not(.play), canvas, select")
      .evaluateAll((all) => all.map((element) => JSON.stringify(element.getBoundingClientRect())));
  await expect(lab.chart("Quality").locator("canvas")).toBeAttached();
  await expect(page.locator(".chart:not(:has(canvas))")).toHaveCount(0);
  const before = await boxes();
  await lab.button("Play").click();
  await lab.passes(120);
  expect(await boxes()).toEqual(before);
  expect(await sidewaysScroll(page)).toBe(0);
  expect((await lab.pictures.boundingBox())?.width).toBeGreaterThan(780);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("it is played and drawn on by touch, with no sideways scroll", async ({ lab, page }) => {
    await lab.train(SMALL, 2);
    await expect(lab.pictures).toBeInViewport({ ratio: 1 });
    await lab.button("Step").tap();
    await lab.pausedAt(3);

    await lab.button("Draw your own").tap();
    const { x, y } = (await lab.field("Drawing").boundingBox()) ?? { x: 0, y: 0 };
    const screen = await page.context().newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 60, y: y + 60 }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 160, y: y + 220 }] });
    // A finger lifted at speed is a fling, and the browser spends the next tap on stopping it.
    await page.waitForTimeout(300);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await lab.button("Train on it").tap();
    await expect(lab.field("Data")).toHaveValue("drawing");
    expect((await lab.experiment()).data.drawing.points.length).toBeGreaterThan(40);

    await lab.button("Race four").tap();
    await expect(lab.pictures).toHaveCount(4);
    await lab.pausedAt(2);
    await lab.button("All curves").tap();
    await expect(lab.chart("Oracle's gap").locator("canvas")).toBeVisible();
    expect(await sidewaysScroll(page)).toBe(0);
    expect(page.viewportSize()?.width).toBe(await page.evaluate(() => innerWidth));
  });
});
