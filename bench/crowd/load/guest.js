// A guest's evening. They act only on what their page's HTML shows.

/** @import { Page } from "./tab.js" */

import { Browser } from "./browser.js";
import { DELAYS, Dice } from "./habits.js";
import { plan } from "./plan.js";
import { CHAT_LINE, pairIn } from "./sightings.js";
import { Tab } from "./tab.js";
import { now } from "./tally.js";

/** The arcade lets a player write this often, for as long as they like. */
const LINE_GAP_MS = 2000;
/** One guest in this many looks at the whole bracket between their matches. */
const ONE_WANTS_ALL_IN = 10;

export class Guest {
  hasJoined = false;
  hasLeft = false;
  #spokeAt = 0;
  #wantsAll;

  /** @param {number} number @param {string} path The link to a tournament or a room. */
  constructor(number, path) {
    this.path = path;
    this.name = `Maria Conceição ${number}`;
    this.#wantsAll = number % ONE_WANTS_ALL_IN === 0 && path.startsWith("/t/");
    /** The chat tab that they keep open, if any. */
    this.panel = ["tournament", "", "everyone", ""][plan.linesPerSecond ? number % 4 : 1];
    this.tab = new Tab(`guest ${number}`, new Browser(), new Dice(number));
    this.tab.onLoad = (page) => this.#use(page);
    this.tab.onFailure = () => this.#wait(this.tab.page, DELAYS.reload).then(() => this.arrive());
  }

  arrive() {
    this.tab.go(this.path + (this.#wantsAll && this.hasJoined ? "?all" : ""));
  }

  get maySpeak() {
    const { page } = this.tab;
    return !page.isClosed && now() - this.#spokeAt > LINE_GAP_MS && this.#isPanelShown(page);
  }

  /** @param {number} number */
  async say(number) {
    const { page } = this.tab;
    const line = `${number} ${page.tag("chat-form")?.action}`;
    this.#spokeAt = now();
    page.note("said", line);
    if (!(await page.scripts?.say(CHAT_LINE + number))) page.note("refused", line);
  }

  /** @param {Page} page */
  #use(page) {
    const entry = this.path.startsWith("/r/") ? "watch" : "join";
    this.hasJoined ||= !page.tag(entry);
    const typed = { display_name: this.name };
    this.#whenShown(page, entry, DELAYS.join, () => page.scripts?.press(entry, typed));
    this.#whenShown(page, "ready", DELAYS.ready, () => {
      page.note("ready", pairIn(page.content("call")));
      return page.scripts?.press("ready");
    });
    // A page does not open a match that was already running when it loaded.
    if (page.tag("to-match") && !page.path.endsWith("?ready")) {
      this.#wait(page, DELAYS.tap).then(() => this.#followLink(page, "to-match"));
    }
    page.watch(async (html) => {
      const verdict = /class="panel result (\w+)/.exec(html)?.[1];
      if (!verdict) return;
      await this.#wait(page, DELAYS.leaveResult);
      this.hasLeft = plan.isOverload && verdict === "lost";
      if (this.hasLeft) this.tab.close();
      else this.arrive();
    });
    if (!this.panel || !this.hasJoined) return;
    // Entering a match closes the panel, so they open it again.
    let opening = this.#openChat(page);
    page.watch((html) => {
      if (html.includes(' id="match-config"')) opening = opening.then(() => this.#openChat(page));
    });
  }

  /**
   * Acts a little after the element appears, and again for as long as it stays.
   * @type {(page: Page, id: string, delay: number[], act: () => unknown) => void}
   */
  #whenShown(page, id, delay, act) {
    let isBusy = false;
    page.watch(async (html) => {
      if (isBusy || !html.includes(` id="${id}"`)) return;
      isBusy = true;
      await this.#wait(page, delay);
      while (page.tag(id)) {
        await act();
        await this.#wait(page, DELAYS.reload);
      }
      isBusy = false;
    });
  }

  /** @param {Page} page @param {string} id */
  #followLink(page, id) {
    const path = page.tag(id)?.href;
    if (path) this.tab.go(path);
  }

  /** @param {Page} page */
  async #openChat(page) {
    await this.#wait(page, DELAYS.tap);
    while (!this.#isPanelShown(page)) {
      await page.scripts?.openChat(page.tag(`chat-tab-${this.panel}`)?.href);
      await this.#wait(page, DELAYS.tap);
    }
  }

  /** @param {Page} page */
  #isPanelShown(page) {
    const isSelected = page.tag(`chat-tab-${this.panel}`)?.["aria-selected"] === "true";
    return isSelected && Boolean(page.scripts?.isChatOpen());
  }

  /** @param {Page} page @param {number[]} delay */
  #wait(page, delay) {
    return page.sleep(this.tab.dice.between(delay));
  }
}
