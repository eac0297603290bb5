// What a guest does in an arena besides playing: comes late, rests, or loses their link.

/** @import { Guest } from "../../guests/load/guest.js" */
/** @import { Page } from "../../guests/load/tab.js" */

import { setTimeout as sleep } from "node:timers/promises";
import { DELAYS } from "../../guests/load/habits.js";
import { now, reportError } from "../../guests/load/tally.js";

/**
 * `absences.py` describes it.
 * @typedef {{ guest: number, kind: string, atMs: number, lengthMs: number }} Absence
 */

const LOOK_MS = 50;
/** A page whose link is back has this long to reconnect and offer "Play on". */
const RECONNECT_MS = 15_000;
/** A match client whose link is back is in its match again within this. */
const REJOIN_MS = 2000;
/** Play has been going on for this long when a link is cut in mid-match. */
const INTO_MATCH_MS = 1000;

/**
 * The paths of the matches in which a link is cut. With both players gone a match's grace stands
 * still, and a long cut would not outlast it, so a second cut waits its turn.
 * @type {Set<string>}
 */
const interrupted = new Set();

export class Entrant {
  /** Whether they are away on purpose, and so will not press "Play on" yet. */
  #isAway = false;
  #absence;

  /** @param {Guest} guest @param {Absence} [absence] */
  constructor(guest, absence) {
    this.guest = guest;
    this.isLate = absence?.kind === "late";
    this.#absence = absence;
    guest.onPage = (page) => this.#refuseUnwantedRests(page);
  }

  /** Called when the GM presses Start. */
  async begin() {
    if (!this.#absence) return;
    const { kind, atMs, lengthMs } = this.#absence;
    await sleep(atMs);
    if (kind === "late") return this.guest.arrive();
    if (kind === "rest") return this.#rest(lengthMs);
    const isTime = () => (kind === "cut between matches" ? this.#seesResult() : this.#isInPlay());
    while (!isTime() || interrupted.has(this.#matchPath)) await sleep(LOOK_MS);
    await this.#loseLink(kind, lengthMs);
    if (kind === "brief cut") return this.#noteReturn();
    const givesUpAt = now() + RECONNECT_MS;
    await when(() => this.#isResting() || now() > givesUpAt);
    if (!this.#isResting()) reportError(`Nobody was offered "Play on" after a ${kind}`);
    await this.#playOn();
  }

  get #page() {
    return this.guest.tab.page;
  }

  get #matchPath() {
    return this.#page.scripts?.frame.path ?? "";
  }

  /** They are present until the page says that they rest, which may be after a match. */
  async #rest(/** @type {number} */ lengthMs) {
    await when(() => this.#page.tag("rest"));
    this.#isAway = true;
    await this.#page.scripts?.press("rest");
    await when(() => this.#isResting());
    this.#page.note("away", "rest");
    await sleep(lengthMs);
    await this.#playOn();
  }

  /** @param {string} kind @param {number} lengthMs */
  async #loseLink(kind, lengthMs) {
    const [{ browser }, path] = [this.guest.tab, this.#matchPath];
    interrupted.add(path);
    sleep(lengthMs + REJOIN_MS).then(() => interrupted.delete(path));
    this.#isAway = true;
    this.#page.note("away", kind);
    browser.cutLink();
    await sleep(lengthMs);
    browser.restoreLink();
  }

  async #playOn() {
    await sleep(this.guest.tab.dice.between(DELAYS.tap));
    this.#page.note("back", "");
    if (this.#page.tag("come-back")) await this.#page.scripts?.press("come-back");
    await when(() => !this.#isResting());
    this.#isAway = false;
  }

  #noteReturn() {
    this.#page.note("back", "");
    this.#isAway = false;
  }

  /** Someone who is put to rest against their will plays on. `audit.py` counts it as an error. */
  #refuseUnwantedRests(/** @type {Page} */ page) {
    page.watch(async (html) => {
      if (this.#isAway || !html.includes(' data-presence="resting"')) return;
      await page.sleep(this.guest.tab.dice.between(DELAYS.join));
      if (this.#isResting()) page.scripts?.press("come-back");
    });
  }

  #isResting() {
    return this.#page.content("presence").includes(' data-presence="resting"');
  }

  #isInPlay() {
    const events = this.#matchEvents();
    const isOver = events.some(([kind]) => ["score", "end"].includes(kind));
    return (
      !isOver && events.some(([kind, , at]) => kind === "running" && at < now() - INTO_MATCH_MS)
    );
  }

  #seesResult() {
    return this.#matchEvents().some(([kind]) => kind === "verdict");
  }

  /** What they have seen of the match in their frame, unless it is a warm-up. */
  #matchEvents() {
    const events = this.#page.scripts?.frame.page?.load.events ?? [];
    return events.some(([kind]) => kind === "warm-up") ? [] : events;
  }
}

/** @param {() => unknown} condition */
async function when(condition) {
  while (!condition()) await sleep(LOOK_MS);
}
