// What the match client does differently on each kind of timeline. The server's `received` message
// says which one applies. `contracts/timelines.py` is the server's side.

/** @import { InputJournal } from "./journal.js" */

/**
 * @typedef {object} Timeline
 * @property {boolean} stopsForUs Whether the clock stops as soon as our player steps away.
 * @property {(journal: InputJournal, received: number) => void} discardLateInputs Called on a new
 *   socket, before the inputs that the journal still holds are sent again.
 * @property {(statusMs: number, reachedMs: number) => number} stoppedMs The match time to show
 *   while the clock is stopped, given the server's figure and how far our own play had got.
 */

/** Others play on our clock, so inputs that a lost link held back are too late. @type {Timeline} */
const SHARED = {
  stopsForUs: false,
  discardLateInputs: (journal, received) => journal.restart(received),
  stoppedMs: (statusMs) => statusMs,
};

/** The clock is ours alone, so inputs that a lost link held back still count. @type {Timeline} */
const SEPARATE = {
  stopsForUs: true,
  discardLateInputs() {},
  // The server's clock runs on until it notices a lost link, through time that nobody saw.
  stoppedMs: (_, reachedMs) => reachedMs,
};

/** @param {boolean} takesLateInputs */
export function timelineFor(takesLateInputs) {
  return takesLateInputs ? SEPARATE : SHARED;
}
