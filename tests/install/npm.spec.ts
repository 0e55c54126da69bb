import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { root } from "../../scripts/shell.mjs";
import { Host } from "../page/serve.ts";
import { expect, type Outside, REPOSITORY, test } from "./fixtures.ts";

const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const SOURCES: Record<string, (outside: Outside) => string> = {
  "the tarball": (outside) => {
    const [{ filename, size }] = JSON.parse(
      outside.run(["npm", "pack", "--json", "--pack-destination", outside.folder], root),
    );
    expect(size).toBeLessThan(25e6);
    return `./${filename}`;
  },
  "a git URL": () => `git+${REPOSITORY}`,
};

/** Opens one of the project's pages, whose script and figures must all train. */
async function expectTraining(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await expect(page.locator("output")).not.toBeEmpty();
  const { steps, before, after, pixels, rows } = JSON.parse(await page.locator("output").innerText());
  expect([steps, pixels, rows]).toEqual([300, 28 * 28, 3]);
  expect(after).toBeLessThan(before);
  await expect(page.locator("saddle-gan").getByTestId("step")).toHaveText(["20", "1"]);
}

for (const [source, obtain] of Object.entries(SOURCES)) {
  test(`a new project installs ${source}, and trains in a browser`, async ({ outside, page }) => {
    const faults: string[] = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));

    cpSync(join(import.meta.dirname, "project"), outside.folder, { recursive: true });
    const tools = ["vite", "typescript"].map((name) => `${name}@${devDependencies[name]}`);
    outside.run(["npm", "install", "--no-audit", "--no-fund", obtain(outside), ...tools]);

    await test.step("strict TypeScript", () => {
      outside.run(["npx", "tsc"]);
      outside.run(["npx", "tsc", "--module", "nodenext", "--moduleResolution", "nodenext"]);
    });
    await test.step("script tags", async () => {
      const host = await Host.serving({ "/": outside.folder });
      await expectTraining(page, `${host.origin}/plain.html`).finally(() => host.close());
    });
    await test.step("Vite's development server", async () => {
      await expectTraining(page, await outside.serve(["npx", "vite", "--port", "0"]));
    });
    await test.step("Vite's build", async () => {
      outside.run(["npx", "vite", "build", "--base", "/blog/"]);
      const host = await Host.serving({ "/blog/": join(outside.folder, "dist") });
      await expectTraining(page, `${host.origin}/blog/`).finally(() => host.close());
    });
    await test.step("npx saddle-gan", async () => {
      await page.goto(`${await outside.serve(["npx", "saddle-gan", "--port", "0"])}#preset=ring-fogan&stop=20`);
      await expect(page.getByTestId("step")).toHaveText("20");
    });
    expect(faults).toEqual([]);
  });
}
