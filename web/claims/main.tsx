import "katex/dist/katex.min.css";
import { render } from "preact";
import { registerOffline } from "../offline/register.ts";
import "../style/base.css";
import { StartFailure } from "../ui/StartFailure.tsx";
import "./claims.css";
import { loadEngine } from "./engine.ts";
import { Page } from "./Page.tsx";

const root = document.getElementById("app") as HTMLElement;

try {
  await loadEngine();
  render(<Page />, root);
  registerOffline();
} catch (error) {
  render(<StartFailure error={error} />, root);
}
