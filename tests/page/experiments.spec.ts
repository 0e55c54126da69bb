import { expect, LabPage, SMALL, test } from "./fixtures.ts";

test("settings change the experiment, and back and forward undo and redo them", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  await lab.field("Objective").selectOption("least_squares");
  await lab.field("Data").selectOption("moons");
  await expect(page).toHaveURL(/#preset=moons-least-squares&seed=/);
  await page.getByText("Networks").click();
  await lab.type("Critic depth", 2);
  await lab.type("Critic width", 10);
  await lab.field("Critic activation").selectOption("tanh");
  await lab.field("Generator optimiser").selectOption("sgd");
  await lab.pausedAt(1);
  await expect(page.locator(".node.critic")).toHaveText("Critic2 × 10");
  const experiment = await lab.experiment();
  expect(experiment.critic).toContainEqual({ kind: "tanh" });
  expect(experiment).toMatchObject({ data: "moons", generator_optimizer: { kind: "sgd" } });

  await page.goBack();
  await expect(lab.field("Generator optimiser")).toHaveValue("adam");
  await page.goForward();
  await expect(lab.field("Generator optimiser")).toHaveValue("sgd");
});

test("bad input names its field and loses nothing", async ({ lab, page }) => {
  await lab.open("preset=ring-fogan&batch=1");
  await expect(lab.alert).toContainText("batch");
  await lab.train(SMALL, 2);
  await expect(lab.alert).toBeHidden();

  const links = { "colour=red": "colour", "speed=fast": "speed", "v=1&run=zzz": "run", "preset=<b>x</b>": "<b>x</b>" };
  for (const [fragment, named] of Object.entries(links)) {
    await lab.open(fragment);
    await expect(lab.alert).toContainText(named);
  }
  await lab.type("Critic rate", -1);
  await expect(lab.alert).toContainText("critic_optimizer.rate");
  await lab.type("Seed", "many");
  await expect(lab.alert).toContainText('seed: "many" is not a number');

  await lab.button("Edit as JSON").click();
  const text = '{ "preset": "ring-fogan", "scale": -4 }';
  await lab.field("Experiment").fill(text);
  await lab.button("Train this").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("scale");
  await expect(lab.field("Experiment")).toHaveValue(text);
  await lab.button("Close").click();
  await lab.button("Step").click();
  await lab.pausedAt(3);
});

test("a drawing is trained on, and travels in the link", async ({ lab, page, browser }) => {
  await lab.train(SMALL, 1);
  await lab.button("Draw your own").click();
  const { x, y, width } = (await lab.field("Drawing").boundingBox()) ?? { x: 0, y: 0, width: 0 };
  await page.mouse.move(x + width / 4, y + width / 4);
  await page.mouse.down();
  await page.mouse.move(x + (3 * width) / 4, y + width / 4, { steps: 4 });
  await page.mouse.up();
  await lab.button("Train on it").click();
  await lab.pausedAt(1);
  await expect(lab.field("Data")).toHaveValue("drawing");
  const { data } = await lab.experiment();
  expect(data.drawing.points.length).toBeGreaterThan(50);
  for (const [, height] of data.drawing.points) expect(height).toBeCloseTo(0.6, 1);

  const fresh = new LabPage(await browser.newPage(), lab.backend);
  await fresh.page.goto(await lab.copyLink());
  expect((await fresh.experiment()).data).toEqual(data);
  await fresh.page.close();
});

test("runs are compared on one seed, and one click races four", async ({ lab, page }) => {
  await lab.train(`${SMALL}&seed=9`, 2);
  await lab.button("Add a run").click();
  await lab.pausedAt(2);
  const twins = await lab.csv("Samples");
  expect(twins.filter(({ run }) => run === "B").map(({ x }) => x)).toEqual(
    twins.filter(({ run }) => run === "A").map(({ x }) => x),
  );
  await lab.button("Remove B").click();
  await expect(lab.pictures).toHaveCount(1);

  await lab.button("Race four").click();
  const titles = [/First Order GAN/, /WGAN-GP/, /Non-saturating GAN/, /IPM, grid oracle/];
  await expect(page.getByTestId("tile")).toHaveText(titles);
  await lab.pausedAt(2);
  await expect(lab.chart("Total variation").getByRole("listitem")).toHaveText([
    /A \d/,
    /B \d/,
    /C \d/,
    /D \d/,
    /floor/,
  ]);
  await lab.button("Run D").click();
  expect(await lab.experiment()).toMatchObject({ seed: 9, objective: { kind: "grid_ipm" } });
  await page.reload();
  await expect(page.getByTestId("tile")).toHaveText(titles);
});

test("the gallery has a thumbnail and a note for each preset, and opens one", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  await lab.button("Gallery").click();
  const cards = page.getByRole("dialog").locator("a:has(img)");
  await expect(cards.nth(3)).toBeVisible();
  for (const card of await cards.all()) {
    await expect(card.locator("small")).not.toBeEmpty();
    await expect(card.locator("img")).toHaveJSProperty("naturalWidth", 360);
  }
  await cards.and(page.locator('[href^="#preset=grid-"]')).first().click();
  await expect(lab.field("Data")).toHaveValue("grid");
  await lab.passes(1);
});

test("five lessons open live runs and turn their pages", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  const lesson = page.getByRole("region", { name: "Lesson" });
  const runs = {
    "Mode collapse": 2,
    "Why a gradient penalty": 2,
    "What First Order changes": 2,
    "What an optimal critic buys": 2,
    "How a GAN learns": 1,
  };
  for (const [title, count] of Object.entries(runs)) {
    await lab.button("Lessons").click();
    await page.getByRole("link", { name: title }).click();
    await expect(lesson.getByRole("heading")).toHaveText(title);
    await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false");
    await expect(lab.pictures).toHaveCount(count);
    await lab.passes(0);
  }
  await expect(lab.button("Critic")).toHaveAttribute("aria-pressed", "false");
  await lab.button("Continue").click();
  await expect(lesson).toContainText("A second net, the critic");
  await expect(lab.button("Critic")).toHaveAttribute("aria-pressed", "true");
});

test("an embed shows its chosen panels, and trains only on screen", async ({ lab, page }) => {
  await lab.train(SMALL, 1);
  await lab.type("Stop at", 100_000);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.button("Embed").click();
  await lab.button("Curves").click();
  await lab.button("Copy snippet").click();
  await expect(lab.button("Copied")).toBeVisible();
  const snippet = await page.evaluate(() => navigator.clipboard.readText());
  const article = `<link rel="icon" href="icon.svg">${snippet}<div style="height: 4000px"></div>`;
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body: article }));
  await page.goto("./article.html");

  const figure = page.frameLocator("iframe");
  await expect(figure.getByRole("figure", { name: "Total variation" })).toBeVisible();
  await expect(figure.getByRole("region", { name: "Settings" })).toBeHidden();
  await expect(figure.getByLabel("Timeline")).toBeHidden();
  const advances = async (): Promise<boolean> => {
    const before = await figure.getByTestId("step").textContent();
    await page.waitForTimeout(1000);
    return before !== (await figure.getByTestId("step").textContent());
  };
  await expect.poll(advances).toBe(true);
  await page.evaluate(() => scrollTo(0, 3000));
  await expect.poll(advances).toBe(false);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(advances).toBe(true);
});
