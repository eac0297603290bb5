// The tap-along before a raid's song. First the room taps to clicks that it can only hear, which
// measures how late the screen's sound arrives. Then a few notes on each phone teach the game.

/** @import { Decision } from "#arcade/match/game.js" */
/** @import { State } from "../rules.js" */

import * as rules from "../rules.js";

const FIRST_CLICK_MS = 3200;
/** Bluetooth adds up to 650 ms, so a tap belongs to the click up to that long before it. */
const CLICK_EVERY_MS = 800;
const EARLIEST_MS = -150;
export const CLICKS_MS = Array.from({ length: 10 }, (_, n) => FIRST_CLICK_MS + n * CLICK_EVERY_MS);
export const MEASURED_MS = FIRST_CLICK_MS + CLICKS_MS.length * CLICK_EVERY_MS;
/** The first clicks only give the pace. */
const FIRST_COUNTED_MS = CLICKS_MS[2] + EARLIEST_MS;
const MIN_TAPS = 4;
const SLIP_MS = 80;
const DEFENCE_FROM_MS = 15_700;
const NOTES = /** @type {[number, number][]} */ ([
  [13_400, 0],
  [14_400, 1],
  [15_400, 2],
]);
const ATTACK_MS = 17_800;

/** What is being taught at a time. @type {(time: number, startMs: number) => string} */
export function lessonAt(time, startMs) {
  if (time >= startMs || time < 0) return "";
  if (time < MEASURED_MS) return "listen";
  return time < DEFENCE_FROM_MS ? "notes" : "defence";
}

/**
 * The median lateness of the taps, or null if too few of them agree.
 * @param {number[]} tapsMs
 */
export function latenessOf(tapsMs) {
  const counted = tapsMs.filter((ms) => ms >= FIRST_COUNTED_MS && ms < MEASURED_MS + EARLIEST_MS);
  const errors = counted.map((ms) => ((ms - FIRST_COUNTED_MS) % CLICK_EVERY_MS) + EARLIEST_MS);
  const median = errors.sort((a, b) => a - b)[errors.length >> 1];
  const agreeing = errors.filter((error) => Math.abs(error - median) <= SLIP_MS).length;
  return agreeing >= MIN_TAPS && agreeing > 0.6 * errors.length ? Math.round(median) : null;
}

/** The lesson's notes, which are judged on the phone alone and count for nothing. */
export class Lesson {
  /** @param {State} songState */
  constructor(songState) {
    const show = { ...songState.chart.show, travelMs: 2000 };
    const chart = { ...songState.chart, show, attacks: [[ATTACK_MS, ATTACK_MS]], dangers: [] };
    /** @type {State} */
    this.state = { ...songState, chart, notes: NOTES };
  }

  /** @type {(time: number, presses: [time: number, key: number][]) => Decision[]} */
  step(time, presses) {
    const inputs = presses.map(([ms, key]) => /** @type {[0, number, number]} */ ([0, ms, key]));
    const [state, decisions] = rules.advance(this.state, inputs, [time]);
    this.state = state;
    return decisions;
  }
}
