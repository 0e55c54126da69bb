// The element's attributes. Most are keys of a link, so the page's own reader checks them.

const LINK_KEYS = ["preset", "seed", "backend", "speed", "stop", "layers"];

export const ATTRIBUTES = [...LINK_KEYS, "link", "src", "panels", "paused", "label"];

export interface FigureOptions {
  fragment: string;
  /** The URL of a run file. */
  src?: string;
  paused: boolean;
  label: string;
}

export function readAttributes(element: Element): FigureOptions {
  const read = (name: string): string | undefined => element.getAttribute(name)?.trim();
  const src = read("src");
  const link = read("link") ?? "";
  if (src && (link || read("preset"))) throw new Error("src: a run file cannot be combined with a link or a preset");
  if (link && !link.includes("#")) throw new Error(`link: "${link}" has no #, and so names no run`);

  const query = new URLSearchParams(link.slice(link.indexOf("#") + 1));
  for (const key of LINK_KEYS) {
    const value = read(key);
    if (value !== undefined) query.set(key, key === "layers" ? commaSeparated(value) : value);
  }
  query.set("embed", commaSeparated(read("panels") ?? query.get("embed") ?? ""));
  return {
    fragment: query.toString(),
    src,
    paused: element.hasAttribute("paused"),
    label: read("label") || "A GAN training in Saddle",
  };
}

/** HTML's lists are usually spaced, and a link's have commas. */
function commaSeparated(list: string): string {
  return list.replaceAll(/[\s,]+/g, ",");
}
