// The tags that every built page shares: its content security policy and its link preview.

import type { HtmlTagDescriptor, Plugin } from "vite";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self' blob:",
  "img-src 'self' blob: data:",
  "media-src blob:",
  "font-src 'self'",
  "style-src 'self'",
  // Typeset formulas place their glyphs by style attributes.
  "style-src-attr 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Built pages only: the development server injects styles and opens a socket. */
export function securityPolicy(): Plugin {
  const tag = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`;
  return {
    name: "saddle:security-policy",
    apply: "build",
    // A policy covers only what follows it.
    transformIndexHtml: (html) => html.replace(/<meta charset.*>/, `$&\n    ${tag}`),
  };
}

/** Open Graph tags, from each page's own title and description. Most crawlers need `site` to find the picture. */
export function linkPreview(site: string | undefined): Plugin {
  const picture = site ? new URL("preview.png", site.replace(/\/?$/, "/")).href : "./preview.png";
  return {
    name: "saddle:link-preview",
    transformIndexHtml(html) {
      const properties = {
        type: "website",
        title: /<title>(.*)<\/title>/.exec(html)?.[1],
        description: /name="description"\s+content="(.*?)"/.exec(html)?.[1],
        image: picture,
        "image:alt": "Saddle, after a generator has learned a ring of eight Gaussians",
      };
      const meta = (attrs: HtmlTagDescriptor["attrs"]): HtmlTagDescriptor => ({ tag: "meta", attrs, injectTo: "head" });
      return [
        ...Object.entries(properties).map(([name, content]) => meta({ property: `og:${name}`, content })),
        meta({ name: "twitter:card", content: "summary_large_image" }),
      ];
    },
  };
}
