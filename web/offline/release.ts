/** The files of one build of the site, by their paths within it. */
export interface Release {
  id: string;
  /** SHA-256, in base64. */
  hashes: Record<string, string>;
  /** The large files, which are kept only once they have been used. */
  onUse: string[];
}
