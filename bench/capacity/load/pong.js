// The two simulated players of a Pong match. They are the same for every server.

/** @import { Driver, Ears, Seat } from "./driver.js" */

import { HEIGHT } from "../../../src/fliperama/games/pong/static/rules.js";
import { Hand } from "./hand.js";
import { Match } from "./match.js";
import { crowd } from "./tally.js";

const RETURNED_SHARE = 0.85;
const WOBBLE = 2_000;

export const pace = { inputsPerSecond: 4, isPointer: false };

export class PongMatch extends Match {
  /** @type {(driver: Driver, address: unknown) => Promise<PongMatch>} */
  async open(driver, address) {
    const seats = await driver(address, [this.#ears(0), this.#ears(1)]);
    for (const number of [0, 1]) this.#play(seats[number], number);
    this.seats = seats;
    return this;
  }

  /** @type {(number: number) => Ears} */
  #ears(number) {
    return {
      acknowledged: (target) => this.acknowledged(number, target),
      relayed: (target) => this.relayed(number, target),
      decided: (kind) => {
        this.decidedAt = performance.now();
        if (number === 0) crowd.tally[kind === "point" ? "points" : "returns"]++;
      },
      closed: (isOver) => this.closed(isOver),
    };
  }

  /** @type {(seat: Seat, number: number) => void} */
  #play(seat, number) {
    let [last, wasComing, misjudges] = [-1, false, false];
    const hand = new Hand((target) => {
      const isSent = !this.isOver && seat.move(target);
      if (isSent) this.sent(number, target);
      return isSent;
    });
    const move = () => {
      if (this.isOver) return;
      const aim = seat.aim();
      if (aim !== null && !wasComing) misjudges = Math.random() > RETURNED_SHARE;
      wasComing = aim !== null;
      last = near(aim === null ? HEIGHT / 2 : misjudges ? (aim + HEIGHT / 2) % HEIGHT : aim, last);
      if (pace.isPointer) hand.point(last);
      else hand.press(last);
      wait();
    };
    const wait = () => setTimeout(move, ((0.5 + Math.random()) * 1000) / pace.inputsPerSecond);
    wait();
  }
}

/** @type {(height: number, last: number) => number} */
function near(height, last) {
  const centre = Math.min(Math.max(height, WOBBLE), HEIGHT - WOBBLE);
  const target = Math.round(centre + (2 * Math.random() - 1) * WOBBLE);
  return target === last ? near(height, last) : target;
}
