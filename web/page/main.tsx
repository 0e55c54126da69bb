import { render } from "preact";
import { Lab } from "../state/lab.ts";
import "../style/base.css";
import "../style/layout.css";
import "../style/stage.css";
import "../style/panels.css";
import { StartFailure } from "../ui/StartFailure.tsx";
import { rest } from "../worker/pacing.ts";
import { startWorker } from "../worker/start.ts";
import { App } from "./App.tsx";

const root = document.getElementById("app") as HTMLElement;

try {
  const lab = await Lab.start(await startWorker());
  // Reading the link and the first render are each long enough for a task of their own.
  await rest(0);
  render(<App lab={lab} />, root);
  new IntersectionObserver((entries) => lab.setOnScreen(entries[entries.length - 1].isIntersecting)).observe(root);
} catch (error) {
  render(<StartFailure error={error} />, root);
}
