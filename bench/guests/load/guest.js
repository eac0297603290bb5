// A guest's evening. They act only on what their page's HTML shows.

/** @import { Page } from "./tab.js" */

import { Browser } from "./browser.js";
import { DELAYS, Dice } from "./habits.js";
import { plan } from "./plan.js";
import { CHAT_LINE, pairIn, verdictIn } from "./sightings.js";
import { Tab } from "./tab.js";
import { now } from "./tally.js";

/** The arcade lets a player write this often, for as long as they like. */
const LINE_GAP_MS = 2000;
/** One guest in this many keeps the whole bracket or table open. */
const ONE_WANTS_ALL_IN = 10;
/** One guest in this many waits for a result to close by itself, and the others press Back. */
const ONE_WAITS_IN = 3;

export class Guest {
  hasJoined = false;
  hasLeft = false;
  /** Called with each page that they load after joining. @type {(page: Page) => void} */
  onPage = () => {};
  #spokeAt = 0;
  #wantsAll;
  #pressesBack;

  /** @param {number} number @param {string} path The link to a tournament, a night or a room. */
  constructor(number, path) {
    this.path = path;
    this.name = `Maria Conceição ${number}`;
    this.#wantsAll = number % ONE_WANTS_ALL_IN === 0 && !path.startsWith("/r/");
    this.#pressesBack = number % ONE_WAITS_IN !== 0;
    const ownTab = path.startsWith("/t/") ? "tournament" : "everyone"; // A night has none.
    /** The chat tab that they keep open, if any. */
    this.panel = [ownTab, "", "everyone", ""][plan.linesPerSecond ? number % 4 : 1];
    this.tab = new Tab(`guest ${number}`, new Browser(), new Dice(number));
    this.tab.onLoad = (page) => this.#use(page);
    this.tab.onFailure = () => this.#wait(this.tab.page, DELAYS.reload).then(() => this.arrive());
  }

  arrive() {
    this.tab.go(this.path + (this.#wantsAll && this.hasJoined ? "?all" : ""));
  }

  get maySpeak() {
    const { page, browser } = this.tab;
    if (page.isClosed || browser.isCutOff) return false;
    return now() - this.#spokeAt > LINE_GAP_MS && this.#isPanelShown(page);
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
    this.#whenShown(page, entry, DELAYS.join, () => {
      page.note("join", "");
      return page.scripts?.press(entry, { display_name: this.name });
    });
    this.#whenShown(page, "ready", DELAYS.ready, () => {
      page.note("ready", pairIn(page.content("call")));
      return page.scripts?.press("ready");
    });
    page.scripts?.events.on("frame:loaded", (match) => this.#awaitResult(page, match));
    if (!this.hasJoined) return;
    if (this.#wantsAll && !page.path.endsWith("?all")) {
      this.#wait(page, DELAYS.tap).then(() => this.arrive());
    }
    this.onPage(page);
    if (!this.panel) return;
    // Entering a match closes the panel, so they open it again.
    let opening = this.#openChat(page);
    page.scripts?.events.on("match:entered", () => {
      opening = opening.then(() => this.#openChat(page));
    });
  }

  /** @param {Page} page @param {Page} match The document in the page's frame. */
  #awaitResult(page, match) {
    match.watch(async (html) => {
      const verdict = verdictIn(html);
      if (!verdict) return;
      this.hasLeft = plan.isOverload && verdict === "lost";
      // The page may close the frame first, and then this wait never ends.
      await this.#wait(this.hasLeft ? page : match, DELAYS.leaveResult);
      if (this.hasLeft) this.tab.close();
      else if (this.#pressesBack) page.scripts?.frame.close();
    });
  }

  /**
   * Acts a little after the element comes into view, and again for as long as it stays. A match's
   * frame hides the page behind it.
   * @type {(page: Page, id: string, delay: number[], act: () => unknown) => void}
   */
  #whenShown(page, id, delay, act) {
    const isInView = () => !page.scripts?.frame.path && page.tag(id);
    let isBusy = false;
    const look = async () => {
      if (isBusy || !isInView()) return;
      isBusy = true;
      await this.#wait(page, delay);
      while (isInView()) {
        await act();
        await this.#wait(page, DELAYS.reload);
      }
      isBusy = false;
    };
    page.watch((html) => html.includes(` id="${id}"`) && look());
    page.scripts?.events.on("frame:closed", look);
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
