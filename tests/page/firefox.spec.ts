// Playwright needs its own build of Firefox, so the installed one is driven by Puppeteer.

import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/browser.mjs";
import { SMALL } from "./fixtures.ts";

test("it trains and draws in Firefox @smoke", async ({ baseURL }) => {
  const executablePath = findFirefox();
  expect(executablePath, "Install Firefox, or set FIREFOX to its path").toBeDefined();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const text = (selector: string): Promise<string | undefined> =>
      page.evaluate((query) => document.querySelector(query)?.textContent, selector);

    await page.goto(`${baseURL}#${SMALL}&stop=40`);
    await expect.poll(() => text('[data-testid="step"]')).toBe("40");
    await expect.poll(() => text('[aria-label="Total variation"] .legend')).toMatch(/TV [01].*floor 0\.\d/);
    const shades = () =>
      page.$eval(".tile canvas", (canvas) => {
        return new Set(canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data).size;
      });
    await expect.poll(shades).toBeGreaterThan(50);
    await page.click(".joined button");
    await expect.poll(() => text('[data-testid="step"]')).toBe("41");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
