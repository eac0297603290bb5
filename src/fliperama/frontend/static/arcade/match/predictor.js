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
   * @param {number[]} seats This browser's.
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

  /** An input of ours, on its way. @type {(sequence: number, input: Input) => void} */
  expect(sequence, input) {
    this.#pending.set(sequence, input);
  }

  /** The server has answered an input of ours. @param {number} sequence */
  forget(sequence) {
    this.#pending.delete(sequence);
  }

  /** An input of anyone's, as the server applied it. @param {Input} input */
  apply(input) {
    this.#applied.push(input);
  }

  /**
   * Bring both states up to a time. Verdicts and others' inputs that have come early wait for it.
   * @param {number} time
   * @returns {{ decided: Decision[], foreseen: Decision[] }}
   */
  advance(time) {
    const known = this.frontiers.map((frontier) => Math.min(frontier, time));
    const isDue = (/** @type {Input} */ [seat, at]) => at <= time || this.#seats.includes(seat);
    const due = this.#applied.filter(isDue);
    const [confirmed, decided] = this.#rules.advance(this.confirmed, due, known);
    const hoped = known.map((frontier, seat) => (this.#seats.includes(seat) ? time : frontier));
    const [predicted, guesses] = this.#rules.advance(confirmed, [...this.#pending.values()], hoped);
    const foreseen = guesses.filter((guess) => !this.#foreseen.has(JSON.stringify(guess)));
    this.#foreseen = new Set(guesses.map((guess) => JSON.stringify(guess)));
    this.#applied = this.#applied.filter((input) => !isDue(input));
    this.confirmed = confirmed;
    this.predicted = predicted;
    return { decided, foreseen };
  }
}
