// The two simulated players of a Pong match. They are the same for every server.

/** @import { Driver, Ears, Seat } from "./driver.js" */

import { HEIGHT } from "../../../src/fliperama/games/pong/static/rules.js";
import { crowd, Unanswered } from "./tally.js";

const RETURNED_SHARE = 0.85;
const WOBBLE = 2_000;

export const pace = { inputsPerSecond: 4 };

export class PongMatch {
  decidedAt = performance.now();
  isOver = false;
  /** @type {Seat[]} */ seats = [];
  #acks = [new Unanswered(), new Unanswered()];
  #relays = [new Unanswered(), new Unanswered()];

  /** @type {(driver: Driver, address: unknown) => Promise<PongMatch>} */
  async open(driver, address) {
    this.seats = await driver(address, [this.#ears(0), this.#ears(1)]);
    for (const number of [0, 1]) this.#play(number);
    return this;
  }

  countOverdue() {
    for (const waiting of this.#acks) waiting.countOverdue(crowd.tally.acksMs);
    for (const waiting of this.#relays) waiting.countOverdue(crowd.tally.relaysMs);
  }

  leave() {
    this.isOver = true;
    for (const seat of this.seats) seat.leave();
  }

  /** @type {(number: number) => Ears} */
  #ears(number) {
    return {
      acknowledged: (target) => this.#acks[number].answer(target, crowd.tally.acksMs),
      relayed: (target) => this.#relays[1 - number].answer(target, crowd.tally.relaysMs),
      decided: (kind) => {
        this.decidedAt = performance.now();
        if (number === 0) crowd.tally[kind === "point" ? "points" : "returns"]++;
      },
      closed: (isOver) => {
        if (!isOver && !this.isOver) crowd.tally.faults++;
        this.isOver = true;
      },
    };
  }

  /** @param {number} number */
  #play(number) {
    const seat = this.seats[number];
    let [last, wasComing, misjudges] = [-1, false, false];
    const move = () => {
      if (this.isOver) return;
      const aim = seat.aim();
      if (aim !== null && !wasComing) misjudges = Math.random() > RETURNED_SHARE;
      wasComing = aim !== null;
      last = near(aim === null ? HEIGHT / 2 : misjudges ? (aim + HEIGHT / 2) % HEIGHT : aim, last);
      if (seat.move(last)) {
        this.#acks[number].add(last);
        this.#relays[number].add(last);
        crowd.tally.inputs++;
      }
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
