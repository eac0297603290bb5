// One match by the arcade's own rules, which are consulted only when the ball reaches a line.

/** @import { Input } from "../../../src/fliperama/frontend/static/arcade/match/game.js" */

import { randomInt } from "node:crypto";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";

export { rules };

const SETUP = { mode: "duel", options: { points: 21, speed: 1 }, delaysMs: [0, 0] };
const TICK_MS = 1000 / rules.TICKS_PER_SECOND;

export class Match {
  state = rules.start(SETUP, randomInt(2 ** 30));
  crossingTick = rules.crossingTick(this.state.ball);
  /** @type {Input[]} */
  #inputs = [];
  #beganAt = performance.now();

  get tick() {
    return Math.floor((performance.now() - this.#beganAt) / TICK_MS);
  }

  get untilCrossingMs() {
    return this.#beganAt + this.crossingTick * TICK_MS - performance.now();
  }

  /** The height at which the ball will reach the line. */
  get aim() {
    return rules.ballY(this.state.ball, this.crossingTick);
  }

  get isOver() {
    return rules.ranks(this.state) !== null;
  }

  /**
   * Returns the input as it was applied, or null if the target is not on the court.
   * @type {(seat: number, target: number) => Input | null}
   */
  move(seat, target) {
    if (!Number.isInteger(target) || target < 0 || target > rules.HEIGHT) return null;
    /** @type {Input} */
    const input = [seat, this.tick, target];
    this.#inputs.push(input);
    return input;
  }

  /** @param {number} tick */
  decide(tick) {
    const [state, decisions] = rules.advance(this.state, this.#inputs.splice(0), [tick, tick]);
    this.state = state;
    this.crossingTick = rules.crossingTick(state.ball);
    return decisions;
  }
}
