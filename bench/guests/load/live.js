// The arcade's `live.js` and `patch.js`, for a page that is text and has no DOM.

/** @import { EventEmitter } from "node:events" */
/** @import { Page } from "./tab.js" */

import { tagsWith } from "./html.js";
import { plan } from "./plan.js";
import { reportError } from "./tally.js";

const ROWS = /<(li|tr) id="([^"]+)".*?<\/\1>/gs;
const STUBS = /<\w+ id="([^"]+)" data-same><\/\w+>/g;
const LARGE = 10_000;

let latest = { version: "", html: "" };

export class LiveSocket {
  /** By the id of each one's element. @type {Map<string, { name: string, version: string }>} */
  #parts = new Map();
  #send = (/** @type {string[]} */ ..._message) => {};
  #isOpen = false;
  #waitMs = 250;
  #page;
  #events;

  /** @param {Page} page @param {EventEmitter} events */
  constructor(page, events) {
    this.#page = page;
    this.#events = events;
    this.login = tagsWith(page.html, " data-login=")[0]?.["data-login"] ?? "";
    if (this.login) this.#connect();
    page.watch((html) => {
      for (const tag of tagsWith(html, " data-live=")) {
        this.follow(tag.id, tag["data-live"], tag["data-version"]);
      }
    });
  }

  /** Takes the place of what the element followed. @param {string} id @param {string} name */
  follow(id, name, version = "") {
    const previous = this.#parts.get(id);
    if (previous?.name === name && !version) return;
    this.#parts.set(id, { name, version: version || (previous?.version ?? "") });
    if (!this.#isOpen) this.#connect();
    this.#send("follow", name, this.#parts.get(id)?.version ?? "");
    if (previous && previous.name !== name) this.#send("unfollow", previous.name, "");
  }

  /**
   * Returns the function that follows the same parts again.
   * @param {(id: string) => boolean} isUnwanted
   */
  unfollow(isUnwanted) {
    const dropped = [...this.#parts].filter(([id]) => isUnwanted(id));
    for (const [id, { name }] of dropped) {
      this.#parts.delete(id);
      this.#send("unfollow", name, "");
    }
    return () => {
      for (const [id, { name, version }] of dropped) this.follow(id, name, version);
    };
  }

  #connect() {
    const page = this.#page;
    const path = `/live?login=${this.login}&language=en`;
    const { socket, send } = page.tab.browser.openLiveSocket(page, path, (text) => {
      const [kind, name, base, version, patch] = JSON.parse(text);
      if (kind === "hello") this.#greet(send);
      else if (kind === "event") this.#events.emit(`live:${name}`);
      else if (kind === "update") this.#update(name, base, version, patch);
      else reportError(`A live part has ended: ${JSON.parse(name).type}`);
    });
    this.#isOpen = true;
    socket.on("close", (code) => {
      if (page.isClosed) return;
      if (!page.tab.browser.isCutOff) reportError(`A live socket was lost: ${code}`);
      this.#send = () => {};
      this.#waitMs = Math.min(2 * this.#waitMs, 5000);
      page.sleep(this.#waitMs * (0.5 + Math.random())).then(() => this.#connect());
    });
  }

  /** @param {(text: string) => void} send */
  #greet(send) {
    this.#waitMs = 250;
    this.#send = (...message) => send(JSON.stringify(message));
    for (const { name, version } of this.#parts.values()) this.#send("follow", name, version);
    this.#events.emit("live:connected");
  }

  /** A fragment that took long to come can replace a part while an update to it is on its way. */
  #askForWhole(/** @type {{ name: string, version: string }} */ part) {
    if (!plan.isOverload) reportError("A live update was out of order");
    part.version = "";
    this.#send("follow", part.name, "");
  }

  /** @type {(name: string, base: string, version: string, patch: string | string[][]) => void} */
  #update(name, base, version, patch) {
    for (const [id, part] of this.#parts) {
      if (part.name !== name) continue;
      if (base && base !== part.version) return this.#askForWhole(part);
      part.version = version;
      this.#page.show(
        id,
        base ? sharedResult(this.#page.content(id), version, patch) : String(patch),
      );
    }
  }
}

/**
 * Each phone has a processor of its own. Here the first page to reach a version works for all.
 * @type {(html: string, version: string, patch: string | string[][]) => string}
 */
function sharedResult(html, version, patch) {
  if (html.length < LARGE) return patched(html, patch);
  if (latest.version !== version) latest = { version, html: patched(html, patch) };
  return latest.html;
}

/** @type {(html: string, patch: string | string[][]) => string} */
function patched(html, patch) {
  if (typeof patch !== "string") return patch.reduce(withEdit, html);
  if (!patch.includes(" data-same>")) return patch;
  const rows = new Map([...html.matchAll(ROWS)].map(([row, , id]) => [id, row]));
  return patch.replace(STUBS, (_, id) => rows.get(id) ?? missing(id));
}

/** @type {(html: string, edit: string[]) => string} */
function withEdit(html, [id, how, row]) {
  const start = html.indexOf(` id="${id}"`) - "<li".length;
  if (start < 0) return html + missing(id);
  const end = html.indexOf(`</${html.slice(start + 1, start + 3)}>`, start) + "</li>".length;
  const [from, to] = { afterend: [end, end], beforebegin: [start, start] }[how] ?? [start, end];
  return html.slice(0, from) + row + html.slice(to);
}

/** @param {string} id */
function missing(id) {
  reportError(`A patch named a row that the page lacks: ${id.replace(/[\d-]+$/, "")}`);
  return "";
}
