import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** A static host on its own origin, which a test can change or cut off. */
export class Host {
  /** The folder served under each path, tried in order. */
  folders: Record<string, string>;
  headers: Record<string, string> = {};
  reachable = true;
  readonly requested: string[] = [];

  readonly #server = createServer((request, response) => {
    const url = request.url ?? "";
    if (!this.reachable) return void request.socket.destroy();
    this.requested.push(url);
    if (url === "/favicon.ico") return void response.writeHead(204).end();
    const [path, folder] = Object.entries(this.folders).find(([path]) => url.startsWith(path)) ?? [];
    if (!path) return void response.writeHead(404).end();
    request.url = url.slice(path.length - 1);
    for (const [name, value] of Object.entries(this.headers)) response.setHeader(name, value);
    sirv(folder, { dev: true })(request, response);
  });

  private constructor(folders: Record<string, string>) {
    this.folders = folders;
  }

  static async serving(folders: Record<string, string>): Promise<Host> {
    const host = new Host(folders);
    await once(host.#server.listen(0, "127.0.0.1"), "listening");
    return host;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
