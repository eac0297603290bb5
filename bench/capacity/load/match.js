// The base class of the load generator's matches, for both games.

import { crowd, PendingInputs } from "./tally.js";

export class Match {
  decidedAt = performance.now();
  isOver = false;
  /** @type {{ bytesRead: () => number }[]} */ seats = [];
  #acks = [new PendingInputs(), new PendingInputs()];
  #relays = [new PendingInputs(), new PendingInputs()];

  /** @type {(seat: number, value: number) => void} */
  sent(seat, value) {
    this.#acks[seat].add(value);
    this.#relays[seat].add(value);
    crowd.tally.inputs++;
  }

  /** @type {(seat: number, value: number) => void} */
  acknowledged(seat, value) {
    this.#acks[seat].answer(value, crowd.tally.acksMs);
  }

  /** The seat has heard of its opponent's input. @type {(seat: number, value: number) => void} */
  relayed(seat, value) {
    this.#relays[1 - seat].answer(value, crowd.tally.relaysMs);
  }

  /** @param {boolean} hasEnded */
  closed(hasEnded) {
    if (!hasEnded && !this.isOver) crowd.tally.faults++;
    this.isOver = true;
  }

  countOverdue() {
    for (const waiting of this.#acks) waiting.countOverdue(crowd.tally.acksMs);
    for (const waiting of this.#relays) waiting.countOverdue(crowd.tally.relaysMs);
  }
}
