// Turns a phone's presses into inputs, and judges each at once. Nothing here touches the page, so
// the benchmark runs this very code in Node.

/** @import { Decision, Setup } from "#arcade/match/game.js" */
/** @import { RaidClient } from "#arcade/raid/client.js" */
/** @import { Run } from "./run.js" */

import { LEAVE } from "#arcade/raid/client.js";
import { nextWake, PLAYING } from "../rules.js";
import { FIRST_ENTER, MARK, materialOf, newRun, ON_TIME, stateOf, take } from "./run.js";

/** How long after its moment a press may still reach the game. */
const GUARD_MS = 80;
/** A page that has drawn nothing for this long was asleep, and its player saw no notes. */
const SLEEP_MS = 1500;

export class RaidPlayer {
  /** The difficulty that the player wants, or null while they are out. @type {number | null} */
  wanted = null;
  /** How much later than the room this player taps. Their presses are moved back by it. */
  errorMs = 0;
  /** Null until the server has said where the seat stands. @type {Run | null} */
  run = null;
  #lastTime = Infinity;
  #client;
  #material;
  #states;

  /** @param {RaidClient} client @param {Setup} setup @param {number} seed */
  constructor(client, setup, seed) {
    this.#client = client;
    this.#material = materialOf(setup);
    this.#states = this.#material.charts.map((chart) => stateOf(chart, seed));
    client.onSeat = (view, inputs) => {
      const run = view ?? newRun(this.#states[0]);
      for (const [, time, value] of inputs) {
        take(run, this.#states, this.#material.downMs, time, value);
      }
      this.run = run;
    };
  }

  /** The ordinary rules' state, with this player's run in it. */
  get state() {
    const state = this.#states[this.run?.difficulty ?? 0];
    return this.run ? { ...state, runs: [this.run.play] } : state;
  }

  /**
   * One frame's work. Returns what it has decided.
   * @param {number} nowMs
   * @param {[pageMs: number, key: number][]} presses
   * @returns {Decision[]}
   */
  step(nowMs, presses) {
    const [client, run] = [this.#client, this.run];
    if (!run || client.ended || !["connecting", "waiting", "running"].includes(client.phase)) {
      return [];
    }
    const time = Math.floor(client.timeAt(nowMs));
    const hasSlept = time - this.#lastTime > SLEEP_MS;
    this.#lastTime = time;
    if (this.wanted === null) return run.isIn ? this.#play(run, time - GUARD_MS, LEAVE) : [];
    if (!run.isIn || run.difficulty !== this.wanted || hasSlept) {
      this.#play(run, time, FIRST_ENTER + this.wanted);
    }
    if (!client.isRunning || client.remainingMs(nowMs) > 0) return [];
    const decisions = presses.flatMap(([pageMs, key]) => {
      const stamp = Math.round(client.timeAt(pageMs) - this.errorMs);
      const counts = stamp >= this.#material.startMs && run.play.fate === PLAYING;
      return counts ? this.#play(run, stamp, key) : [];
    });
    const settled = time - GUARD_MS - Math.max(0, this.errorMs);
    const isDue = settled > run.frontier && (nextWake(this.state, 0) ?? Infinity) <= settled;
    return isDue ? [...decisions, ...this.#play(run, settled, MARK)] : decisions;
  }

  /** Steps out at once, for a page that is about to stop drawing. @param {number} nowMs */
  stepOut(nowMs) {
    if (!this.run?.isIn || this.#client.ended) return;
    this.#play(this.run, Math.min(this.#lastTime, Math.floor(this.#client.timeAt(nowMs))), LEAVE);
  }

  /** Tells the room how late this player's taps were. @param {number} latenessMs */
  report(latenessMs) {
    if (this.run) this.#play(this.run, this.run.frontier, ON_TIME + Math.round(latenessMs));
  }

  /** @type {(run: Run, time: number, value: number) => Decision[]} */
  #play(run, time, value) {
    const stamp = Math.max(time, run.frontier);
    if (!this.#client.play(stamp, value)) return [];
    return take(run, this.#states, this.#material.downMs, stamp, value);
  }
}
