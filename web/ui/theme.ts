// Light and dark. The colours are defined once, in style/base.css, and read from there for canvases.

import { Signal } from "../common/signal.ts";

const NAMES = ["paper", "ink", "muted", "line", "real", "generated", "run-0", "run-1", "run-2", "run-3"] as const;

export type ColourName = (typeof NAMES)[number];
export type Rgb = [red: number, green: number, blue: number];

export const themeChanged = new Signal();

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const resolved = new Map<ColourName, Rgb>();
let scope: Element | undefined;

function refresh(): void {
  resolved.clear();
  themeChanged.fire();
}

systemDark.addEventListener("change", refresh);

/** Reads the colours from inside this element, for a figure on someone else's page. */
export function readThemeFrom(element: Element): void {
  scope = element;
  refresh();
}

export function isDark(): boolean {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : systemDark.matches;
}

export function toggleTheme(): void {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  refresh();
}

export function rgb(name: ColourName): Rgb {
  if (resolved.size === 0) {
    const probe = (scope ?? document.body).appendChild(document.createElement("span"));
    for (const each of NAMES) {
      probe.style.color = `var(--${each})`;
      resolved.set(
        each,
        getComputedStyle(probe)
          .color.match(/[\d.]+/g)
          ?.map(Number) as Rgb,
      );
    }
    probe.remove();
  }
  return resolved.get(name) as Rgb;
}

export function colour(name: ColourName, alpha = 1): string {
  return `rgb(${rgb(name).join(" ")} / ${alpha})`;
}

export function runColour(index: number): ColourName {
  return `run-${index % 4}` as ColourName;
}

export function font(pixels: number, weight = 400): string {
  return `${weight} ${pixels}px -apple-system, "Segoe UI", Roboto, "Noto Sans", "Liberation Sans", sans-serif`;
}
