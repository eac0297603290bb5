// What this browser has played, kept so that it can be sent again after a lost link or a reload.

/** @import { Input } from "./game.js" */

/** Several times what a stalled link can hold back, and under a socket's burst limit of 300. */
const MAX_INPUTS = 256;

/**
 * @typedef {object} JournalEntries
 * @property {number} end How many inputs our seats have made in the match.
 * @property {Input[]} inputs The latest of them.
 * @property {number} marked The time of our last mark.
 */

export class InputJournal {
  #entries;

  /** @param {JournalEntries | null} [saved] What `toJSON` gave on an earlier page. */
  constructor(saved) {
    this.#entries = saved ?? { end: 0, inputs: [], marked: 0 };
  }

  get count() {
    return this.#entries.end;
  }

  get marked() {
    return this.#entries.marked;
  }

  /** @param {Input} input */
  add(input) {
    const { inputs } = this.#entries;
    this.#entries.end++;
    if (inputs.push(input) > MAX_INPUTS) inputs.shift();
  }

  /** @param {number} time */
  mark(time) {
    this.#entries.marked = time;
  }

  /**
   * Takes out the inputs that the server lacks. If the journal does not follow on from the server's
   * state, as when another device has played since, it starts afresh and gives none.
   * @param {number} received How many inputs the server has had.
   * @param {number[]} frontiers The server's frontiers.
   * @returns {Input[]}
   */
  takeUnsent(received, frontiers) {
    const { end, inputs } = this.#entries;
    const kept = inputs.length - (end - received);
    const unsent = inputs.slice(kept);
    if (kept < 0 || received > end || unsent.some(([seat, time]) => time < frontiers[seat])) {
      this.restart(received);
      return [];
    }
    Object.assign(this.#entries, { end: received, inputs: inputs.slice(0, kept) });
    return unsent;
  }

  /** @param {number} received How many inputs the server has had. */
  restart(received) {
    this.#entries = { end: received, inputs: [], marked: 0 };
  }

  toJSON() {
    return this.#entries;
  }
}
