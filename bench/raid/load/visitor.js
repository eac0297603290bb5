// Follows a raid's pages as a browser would, without their static files, and opens its socket.

/** @import { Link } from "./link.js" */

import { RaidClient } from "#arcade/raid/client.js";

export class Visitor {
  /** @type {Map<string, string>} */ #cookies;
  #origin;
  #link;

  /** @param {string} origin @param {Link} link @param {Record<string, string>} [cookies] */
  constructor(origin, link, cookies = {}) {
    this.#origin = origin;
    this.#link = link;
    this.#cookies = new Map(Object.entries(cookies));
  }

  /** Gives a name at the raid's code. Returns the match's path. @type {(code: string, name: string) => Promise<string>} */
  async join(code, name) {
    await (await this.#fetch(`/raid/${code}/`)).text();
    const csrfmiddlewaretoken = this.#cookies.get("fliperama_csrf") ?? "";
    const body = new URLSearchParams({ csrfmiddlewaretoken, display_name: name });
    const reply = await this.#fetch(`/raid/${code}/join/`, { method: "POST", body });
    return reply.headers.get("location") ?? "";
  }

  /** Loads a phone's page or the screen's, and makes its client. @param {string} path */
  async open(path) {
    const page = await (await this.#fetch(path)).text();
    const config = JSON.parse(/id="match-config"[^>]*>(.*?)<\/script>/s.exec(page)?.[1] ?? "");
    const open = async () => {
      const ticket =
        config.firstTicket || (await (await this.#fetch(config.ticketUrl)).json()).ticket;
      config.firstTicket = "";
      const address = `${this.#origin.replace("http", "ws")}${config.socketPath}`;
      return this.#link.open(`${address}?ticket=${encodeURIComponent(ticket)}`);
    };
    return { config, client: new RaidClient({ open, isPhone: !config.isScreen }) };
  }

  /** @type {(path: string, options?: RequestInit) => Promise<Response>} */
  async #fetch(path, options) {
    await this.#link.roundTrip();
    const cookie = [...this.#cookies].map((pair) => pair.join("=")).join("; ");
    const request = { ...options, headers: { cookie } };
    const reply = await fetch(this.#origin + path, { ...request, redirect: "manual" });
    if (reply.status >= 400) throw new Error(`${reply.status} from ${path}`);
    for (const header of reply.headers.getSetCookie()) {
      const [name, value] = header.split(";")[0].split("=");
      this.#cookies.set(name, value);
    }
    return reply;
  }
}
