// Canvases take their colours from one of the figures on the page, and so follow that page's colour scheme.

import { readThemeFrom } from "../ui/theme.ts";

const figures = new Set<Element>();

/** Returns the function to call when the figure goes. */
export function followTheme(figure: Element): () => void {
  figures.add(figure);
  readThemeFrom(figure);
  // No event says that an inherited scheme has changed, so figure.css gives the colour an instant's transition.
  figure.addEventListener("transitionend", ({ target }) => target === figure && readThemeFrom(figure));
  return () => {
    figures.delete(figure);
    const [other] = figures;
    if (other) readThemeFrom(other);
  };
}
