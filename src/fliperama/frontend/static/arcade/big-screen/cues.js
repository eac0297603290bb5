// Plays a tune when something that the room should notice has changed on the screen.

/** @import { Speaker } from "../audio.js" */

import { find } from "../dom.js";
import { secondsLeft } from "../tournaments/clock.js";
import { TUNES } from "./tunes.js";

const LAST_SECONDS = 5;
/** A tune is not repeated sooner than this, however many people join or are called. */
const MIN_GAP_MS = { join: 200, call: 3000 };

/** @typedef {ReturnType<typeof look>} View */

export class Cues {
  #speaker;
  #view = look();
  /** @type {Map<string, number>} */
  #playedAtMs = new Map();

  /** @param {Speaker} speaker */
  constructor(speaker) {
    this.#speaker = speaker;
  }

  update() {
    const before = this.#view;
    this.#view = look();
    for (const name of cuesBetween(before, this.#view)) {
      const sinceMs = performance.now() - (this.#playedAtMs.get(name) ?? -Infinity);
      if (sinceMs < (Reflect.get(MIN_GAP_MS, name) ?? 0)) continue;
      this.#playedAtMs.set(name, performance.now());
      for (const voice of TUNES[name]()) this.#speaker.play(voice);
    }
  }
}

function look() {
  const { scene, item } = find("#marquee", HTMLElement).dataset;
  const idsIn = (/** @type {string} */ list) =>
    new Set([...document.querySelectorAll(`${list} > li`)].map((row) => row.id));
  const timer = document.querySelector(".clock:not(.overtime) [role=timer], #next [role=timer]");
  const hasStage = Boolean(document.querySelector("#stage:not([hidden])"));
  return {
    scene,
    item,
    joined: idsIn("#joined"),
    called: idsIn("#called"),
    seconds: timer instanceof HTMLElement ? secondsLeft(timer) : Infinity,
    isBeforeBell: scene === "play" && timer !== null,
    showsWinner: !hasStage && document.querySelector(".podium, .item-winner") !== null,
    announcedAt: document.getElementById("announcement")?.dataset.since,
  };
}

/** @type {(before: View, now: View) => (keyof typeof TUNES)[]} */
function cuesBetween(before, now) {
  const hasNew = (/** @type {"joined" | "called"} */ list) =>
    [...now[list]].some((id) => !before[list].has(id));
  const hasStarted = now.scene === "play" && now.item !== before.item;
  /** @type {[keyof typeof TUNES, unknown][]} */
  const cues = [
    ["join", hasNew("joined")],
    ["start", hasStarted],
    ["call", !hasStarted && hasNew("called")],
    ["tick", now.seconds < before.seconds && now.seconds > 0 && now.seconds <= LAST_SECONDS],
    ["bell", before.isBeforeBell && !now.isBeforeBell && now.scene !== "cancelled"],
    ["announcement", now.announcedAt && now.announcedAt !== before.announcedAt],
    ["podium", now.showsWinner && !before.showsWinner],
  ];
  return cues.filter(([, isDue]) => isDue).map(([name]) => name);
}
