// The page's worker, told by its first message where the data is. A user's bundler renames those files, and rewrites
// their URLs on the main thread only.

import { dataUrls } from "virtual:data-urls";
import "../worker/worker.ts";

addEventListener("message", ({ data }) => Object.assign(dataUrls, data), { once: true });
