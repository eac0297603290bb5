// How a guest behaves, whether simulated or in a real browser.

/** @import * as Rules from "../../../src/fliperama/games/pong/static/rules.js" */

/** The least and the most that a person takes, in milliseconds. */
export const DELAYS = {
  join: [300, 1000],
  ready: [1000, 6000],
  leaveResult: [2000, 5000],
  tap: [200, 600],
  reload: [2000, 5000],
};
const INPUT_GAP_MS = [125, 375];
const WOBBLE = 2000;

/**
 * How well a crowd plays. `skills.py` describes it.
 * @typedef {{ returnedShare: number[], maxReturns: number }} Skills
 */

/** Repeatable random numbers (Mulberry32). */
export class Dice {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.seed = seed;
    this.#state = seed;
  }

  /** @param {number[]} range */
  between([least, most]) {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return least + (((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * (most - least);
  }
}

/** Moves a Pong paddle about four times a second. */
export class Hands {
  nextMoveAt = 0;
  #wasComing = false;
  #misses = false;
  #rules;
  #seat;
  #dice;
  #returnedShare;
  #maxReturns;

  /**
   * @param {typeof Rules} rules @param {number} seat
   * @param {Dice} dice Its seed chooses the person's skill, which is so the same in every match.
   * @param {Skills} skills
   */
  constructor(rules, seat, dice, skills) {
    this.#returnedShare = new Dice(dice.seed).between(skills.returnedShare);
    this.#maxReturns = skills.maxReturns;
    this.#rules = rules;
    this.#seat = seat;
    this.#dice = dice;
  }

  /** @param {Rules.State} state @returns {[number, number][]} */
  steer(state) {
    if (performance.now() < this.nextMoveAt) return [];
    this.nextMoveAt = performance.now() + this.#dice.between(INPUT_GAP_MS);
    const { HEIGHT, ballY, crossingTick, defender } = this.#rules;
    const isComing = defender(state) === this.#seat;
    if (isComing && !this.#wasComing) {
      const isTired = state.tallies[this.#seat].returns >= this.#maxReturns;
      this.#misses = isTired || this.#dice.between([0, 1]) > this.#returnedShare;
    }
    this.#wasComing = isComing;
    const ball = ballY(state.ball, crossingTick(state.ball));
    const aim = isComing ? (ball + (this.#misses ? HEIGHT / 2 : 0)) % HEIGHT : HEIGHT / 2;
    const target = Math.round(aim + this.#dice.between([-WOBBLE, WOBBLE]));
    return [[this.#seat, Math.min(Math.max(target, 0), HEIGHT)]];
  }
}
