// Runs a replay through the game's own rules, up to any moment.

/** @import { Frame, Game, Input, Setup } from "./game.js" */

/** @typedef {{ setup: Setup, seed: number, frontiers: number[], inputs: Input[] }} Replay */

/** @template State */
export class ReplayPlayer {
  time = 0;
  /** The seat whose timeline is shown. */
  focus = 0;
  #isFresh = true;
  #nextInput = 0;
  #game;
  #frontiers;
  #inputs;
  #firstState;
  #state;

  /**
   * @param {Pick<Game<State>, "rules" | "unitsPerSecond">} game
   * @param {Replay} replay
   */
  constructor(game, { setup, seed, frontiers, inputs }) {
    this.#game = game;
    this.#frontiers = frontiers;
    this.#inputs = [...inputs].sort(([, one], [, other]) => one - other);
    this.#state = this.#firstState = game.rules.start(setup, seed);
    this.lengthMs = (Math.max(...frontiers) * 1000) / game.unitsPerSecond;
  }

  get ms() {
    return (this.time * 1000) / this.#game.unitsPerSecond;
  }

  /** Jumps to a time, with no effects or sounds for what is skipped. @param {number} ms */
  seek(ms) {
    [this.#state, this.#nextInput] = [this.#firstState, 0];
    this.playTo(ms);
    this.#isFresh = true;
  }

  /** @type {(ms: number) => Frame<State>} */
  playTo(ms) {
    const time = (ms * this.#game.unitsPerSecond) / 1000;
    const [from, fresh] = [this.#nextInput, this.#isFresh];
    while (this.#inputs[this.#nextInput]?.[1] <= time) this.#nextInput++;
    const frontiers = this.#frontiers.map((last) => Math.min(last, Math.floor(time)));
    const inputs = this.#inputs.slice(from, this.#nextInput);
    const [state, decided] = this.#game.rules.advance(this.#state, inputs, frontiers);
    [this.#state, this.time, this.#isFresh] = [state, time, false];
    const ended = ms >= this.lengthMs;
    const seen = { confirmed: state, predicted: state, decided, foreseen: [], lateness: 0 };
    return { ...seen, time, fresh, ended, playing: !ended, focus: this.focus };
  }
}
