/** Made by scripts/vite/data.ts. */
declare module "virtual:data-urls" {
  /** The URL of each bundled data set, by its file's name. */
  export const dataUrls: Record<string, string>;
  /** The URL of each trained run, by its preset's name. */
  export const trainedUrls: Record<string, string>;
}
