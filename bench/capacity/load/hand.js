// Passes a simulated player's targets through the browser's own thinning. It follows the paddle by
// itself, so what it sends does not depend on the server under test.

import * as rules from "../../../src/fliperama/games/pong/static/rules.js";
import { TargetThinner } from "../../../src/fliperama/games/pong/static/target-thinner.js";
import { crowd } from "./tally.js";

const TICK_MS = 1000 / rules.TICKS_PER_SECOND;
const COURT = rules.start({ mode: "duel", options: { points: 21, speed: 1 }, delaysMs: [0, 0] }, 1);

export class Hand {
  #paddle = COURT.paddles[0];
  #thinner = new TargetThinner();
  /** @type {NodeJS.Timeout | undefined} */ #nextFrame;
  #send;

  /** @param {(target: number) => boolean} send Returns false if the match is not being played. */
  constructor(send) {
    this.#send = send;
  }

  /** A key's target, which is always sent. @param {number} target */
  press(target) {
    this.#frame(target, false);
  }

  /** @param {number} height */
  point(height) {
    crowd.tally.thinned += 1 - this.#frame(rules.confine(COURT, 0, height), true);
  }

  /**
   * Returns how many targets were due to be sent.
   * @type {(target: number | null, isPointer: boolean) => number}
   */
  #frame(target, isPointer) {
    const tick = performance.now() / TICK_MS;
    const due = this.#thinner.next(this.#paddle, tick, target, isPointer);
    for (const [next] of due) {
      const y = rules.paddleY(this.#paddle, tick);
      if (this.#send(next)) this.#paddle = { tick, y, target: next, moves: [] };
    }
    clearTimeout(this.#nextFrame);
    if (this.#thinner.held !== null) {
      this.#nextFrame = setTimeout(() => {
        crowd.tally.thinned -= this.#frame(null, true);
      }, TICK_MS);
    }
    return due.length;
  }
}
