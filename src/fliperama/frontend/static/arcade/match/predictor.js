// Keeps two states: the one that the server has confirmed, and a guess built on top of it.

/** @import { Decision, Input, Rules } from "./game.js" */

/** @template State */
export class Predictor {
  /** @type {Input[]} */ #applied = [];
  /** @type {Map<number, Input>} */ #pending = new Map();
  /** @type {Set<string>} */ #foreseen = new Set();
  #rules;
  #seats;

  /**
   * @param {Rules<State>} rules
   * @param {number[]} seats The seats that this browser plays.
   * @param {State} state
   * @param {number[]} frontiers
   */
  constructor(rules, seats, state, frontiers) {
    this.#rules = rules;
    this.#seats = seats;
    this.confirmed = state;
    this.predicted = state;
    /** How far the server has decided. */
    this.frontiers = frontiers;
  }

  /** Notes an input that we have sent. @type {(sequence: number, input: Input) => void} */
  expect(sequence, input) {
    this.#pending.set(sequence, input);
  }

  /** The server has answered an input of ours. @param {number} sequence */
  forget(sequence) {
    this.#pending.delete(sequence);
  }

  /** Notes any seat's input, as the server applied it. @param {Input} input */
  apply(input) {
    this.#applied.push(input);
  }

  /**
   * Brings both states up to a time. Frontiers and other seats' inputs beyond it are held back.
   * @param {number} time
   * @returns {{ decided: Decision[], foreseen: Decision[] }}
   */
  advance(time) {
    const known = this.frontiers.map((frontier) => Math.min(frontier, time));
    const isDue = (/** @type {Input} */ [seat, at]) => at <= time || this.#seats.includes(seat);
    const due = this.#applied.filter(isDue);
    const [confirmed, decided] = this.#rules.advance(this.confirmed, due, known);
    const assumed = known.map((frontier, seat) => (this.#seats.includes(seat) ? time : frontier));
    const [predicted, guesses] = this.#rules.advance(
      confirmed,
      [...this.#pending.values()],
      assumed,
    );
    const foreseen = guesses.filter((guess) => !this.#foreseen.has(JSON.stringify(guess)));
    this.#foreseen = new Set(guesses.map((guess) => JSON.stringify(guess)));
    this.#applied = this.#applied.filter((input) => !isDue(input));
    this.confirmed = confirmed;
    this.predicted = predicted;
    return { decided, foreseen };
  }
}
