// How a player whose link is cut plays each game, and what it remembers having seen.
//
// Neither has a second go at what it has seen decided. A person might fail that go, so a server that
// rewinds past a hit has taken it back.

/** @import { Act, Frame } from "#arcade/match/game.js" */

import * as pong from "../../../src/fliperama/games/pong/static/rules.js";
import * as smasher from "../../../src/fliperama/games/smasher/static/rules.js";
import { Defender } from "../defender.js";

const SPREAD_MS = 80;
/** It lets these notes pass, so that real misses are among what must be restored. */
const SKIPPED_NOTES = [7, 23];
/** A note counts as shown once it has been on the screen at least this long before it is due. */
const WARNING_MS = 100;

export class PongPerformer {
  game = { rules: pong, unitsPerSecond: pong.TICKS_PER_SECOND };
  /** By the tick of each crossing. @type {Record<number, "hit" | "miss">} */ saw = {};
  /** Set after the player's last cut, so that it lets the match end. */
  isDone = false;
  #defender;
  #seat;

  /** @param {number} seat */
  constructor(seat) {
    this.#seat = seat;
    this.#defender = new Defender(seat);
  }

  /** @type {(state: pong.State, time: number) => Act[]} */
  steer(state, time) {
    const crossing = pong.crossingTick(state.ball);
    if (crossing in this.saw) return [];
    if (!this.isDone) return this.#defender.steer(state, time);
    const isLow = pong.ballY(state.ball, crossing) > pong.HEIGHT / 2;
    return this.#defender.moveTo(state, isLow ? 0 : pong.HEIGHT);
  }

  /**
   * A cut falls in the last two seconds of the ball's way here, so that a return is at stake.
   * @type {(frame: Frame<pong.State>, delay: number) => boolean}
   */
  isDue({ predicted, time }, delay) {
    const ticksLeft = pong.crossingTick(predicted.ball) - time;
    return pong.defender(predicted) === this.#seat && ticksLeft < 5 + (1 - delay) * 115;
  }

  /** @param {number} time */
  hasPlayedSince(time) {
    return Object.keys(this.saw).some((crossing) => Number(crossing) >= time);
  }

  /** @param {Frame<pong.State>} frame */
  watch({ playing, foreseen }) {
    for (const { kind, time } of playing ? foreseen : []) {
      this.saw[time] ??= kind === "return" ? "hit" : "miss";
    }
  }
}

export class SmasherPerformer {
  game = { rules: smasher, unitsPerSecond: 1000 };
  /**
   * By the index of each note. It is `played` once the player has had a fair go at it.
   * @type {Record<number, "coming" | "played" | "hit">}
   */
  saw = {};
  isDone = false;
  #errorsMs = Array.from({ length: 100 }, () => (2 * Math.random() - 1) * SPREAD_MS);
  #seat;

  /** @param {number} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** @type {(state: smasher.State, time: number) => Act[]} */
  steer({ notes, runs }, time) {
    /** @type {[number, number, number][]} */
    const presses = [];
    notes.forEach(([ms, lane], index) => {
      const pressMs = ms + this.#errorsMs[ms % 100];
      if (pressMs > time || this.saw[index] !== "coming" || index < runs[this.#seat].note) return;
      this.saw[index] = "played";
      if (!SKIPPED_NOTES.includes(index)) presses.push([this.#seat, lane, pressMs]);
    });
    return presses;
  }

  /**
   * A cut falls up to 6 s of the song after the one before.
   * @type {(frame: Frame<smasher.State>, delay: number, since: number) => boolean}
   */
  isDue({ time }, delay, since) {
    return time >= since + delay * 6000;
  }

  /** Notes never stop coming, so the next cut need wait for none. */
  hasPlayedSince() {
    return true;
  }

  /** @param {Frame<smasher.State>} frame */
  watch({ playing, time, predicted: { notes, chart }, foreseen }) {
    if (!playing) return;
    notes.forEach(([ms], index) => {
      if (ms - chart.show.travelMs <= time && time <= ms - WARNING_MS) this.saw[index] ??= "coming";
    });
    for (const { kind, value } of foreseen) {
      if (smasher.GRADES.some(([grade]) => grade === kind)) this.saw[value] = "hit";
    }
  }
}
