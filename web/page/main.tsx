import { render } from "preact";
import { keepOffline } from "../offline/register.ts";
import { Lab } from "../state/lab.ts";
import "../style/base.css";
import "../style/layout.css";
import "../style/stage.css";
import "../style/panels.css";
import "../style/notices.css";
import { rest } from "../common/rest.ts";
import { StartFailure } from "../ui/StartFailure.tsx";
import { App } from "./App.tsx";
import { browserHost } from "./browser-host.ts";

const root = document.getElementById("app") as HTMLElement;

try {
  const lab = await Lab.start(browserHost);
  // Reading the link and the first render are each long enough for a task of their own.
  await rest(0);
  render(<App lab={lab} />, root);
  new IntersectionObserver((entries) => lab.setOnScreen(entries[entries.length - 1].isIntersecting)).observe(root);
  // A phone closes hidden tabs without a word.
  document.addEventListener("visibilitychange", () => document.hidden && lab.snapshot());
  addEventListener("beforeunload", (event) => lab.autosave.isAtRisk && event.preventDefault());
  keepOffline(lab);
} catch (error) {
  render(<StartFailure error={error} />, root);
}
