#!/usr/bin/env node
// Serves the built site, to this machine only.

import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

// A browser keeps saved runs by port, so the default is a fixed one.
const USUAL_PORT = 7233;
const USAGE = `Usage: saddle-gan [--port <number>]

Serves Saddle at http://localhost:${USUAL_PORT}/, to this machine only. Port 0 takes any free one.`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`saddle-gan: ${message}`);
  process.exit(1);
}

function readOptions() {
  try {
    return parseArgs({ options: { port: { type: "string", short: "p" }, help: { type: "boolean", short: "h" } } })
      .values;
  } catch (error) {
    return fail(`${error.message}\n\n${USAGE}`);
  }
}

const { port, help } = readOptions();
if (help) {
  console.log(USAGE);
  process.exit(0);
}
if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536)) {
  fail(`--port must be a whole number from 0 to 65535, not "${port}"`);
}
const site = fileURLToPath(new URL("../dist", import.meta.url));
if (!existsSync(`${site}/index.html`)) fail("the site has not been built. Run `npm run build` first.");

const server = createServer(sirv(site, { etag: true, maxAge: 0 }));
server.on("listening", () => console.log(`Saddle is at http://localhost:${server.address().port}/  (Ctrl-C stops it)`));
server.on("error", (error) => {
  if (error.code !== "EADDRINUSE") fail(error.message);
  if (port !== undefined) fail(`port ${port} is in use. Choose another with --port.`);
  console.error(`Port ${USUAL_PORT} is in use, so this is another. Runs saved at that port will not show here.`);
  server.listen(0, "127.0.0.1");
});
server.listen(Number(port ?? USUAL_PORT), "127.0.0.1");
