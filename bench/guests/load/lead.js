// The arcade's `tournaments/lead.js` and `match-frame.js`: each match opens in a frame.

/** @import { EventEmitter } from "node:events" */
/** @import { Page, Tab } from "./tab.js" */

import { now } from "./tally.js";

const STAY_MS = { usual: 8000, whenCalled: 5000, warmUp: 1500 };
const RETRY_MS = 2000;

export class MatchFrame {
  /** The path of the match that is shown, or "". While there is one, it covers the page. */
  path = "";
  /** @type {Tab | undefined} */ #tab;
  #page;
  #events;

  /** @param {Page} page @param {EventEmitter} events */
  constructor(page, events) {
    this.#page = page;
    this.#events = events;
    page.onClose(() => this.close());
  }

  /** The document in the frame. */
  get page() {
    return this.#tab?.page;
  }

  /** @param {string} path */
  open(path) {
    const outer = this.#page.tab;
    const tab = outer.openAnother(outer.visitor);
    tab.onLoad = (page) => this.#events.emit("frame:loaded", page);
    tab.onFailure = () => {
      this.#page.sleep(RETRY_MS).then(() => this.#tab === tab && this.open(path));
    };
    this.#tab?.close();
    [this.#tab, this.path] = [tab, path];
    tab.go(`${path}?framed`);
    this.#events.emit("match:entered");
  }

  close() {
    this.#tab?.close();
    [this.#tab, this.path] = [undefined, ""];
    this.#events.emit("frame:closed");
  }
}

/** @type {(page: Page, frame: MatchFrame) => void} */
export function lead(page, frame) {
  let [opened, isWarmUp, closingSince] = ["", false, 0];

  function follow() {
    const call = page.tag("call") ?? {};
    const match = call["data-match"] ?? "";
    if (match && match !== opened) {
      [opened, isWarmUp, closingSince] = [match, "data-is-warm-up" in call, 0];
      frame.open(match);
    }
    if (!frame.path || frame.path === match || closingSince) return;
    const since = now();
    closingSince = since;
    const stayMs = STAY_MS[isWarmUp ? "warmUp" : page.tag("ready") ? "whenCalled" : "usual"];
    page.sleep(stayMs).then(() => closingSince === since && frame.close());
  }

  page.watch((_, id) => (id === "" || id === "own-call") && follow());
}
