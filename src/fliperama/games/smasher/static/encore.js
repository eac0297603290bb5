// Lets a winner play the rest of the song. The match is over, so this is judged here alone.

/** @import { Decision, Input } from "#arcade/match/game.js" */
/** @import { State } from "./rules.js" */

import { advance, PLAYING } from "./rules.js";

/** It ends once the player has hit nothing for this long. */
const PATIENCE_MS = 3200;

export class Encore {
  hasHit = false;
  /** @type {Input[]} */ #inputs = [];
  #activeAtMs = performance.now();

  /** @param {State} won The state in which the boss fell. */
  constructor(won) {
    const runs = [{ ...won.runs[0], fate: PLAYING }];
    /** @type {State} */
    this.state = { ...won, health: 0, chart: { ...won.chart, noFail: true }, runs };
  }

  get isOn() {
    return (
      this.state.runs[0].fate === PLAYING && performance.now() - this.#activeAtMs < PATIENCE_MS
    );
  }

  /** @type {(time: number, value: number) => void} */
  press(time, value) {
    this.#inputs.push([0, time, value]);
  }

  /** @type {(time: number) => Decision[]} */
  step(time) {
    if (!this.isOn) return [];
    const [state, decisions] = advance(this.state, this.#inputs.splice(0), [Math.floor(time)]);
    this.state = state;
    const isHit = decisions.some(({ kind }) => kind === "damage");
    const [{ note, holding }] = state.runs;
    const isResting = this.hasHit && state.notes[note]?.[0] - time > PATIENCE_MS / 2;
    if (isHit || isResting || holding.length > 0) this.#activeAtMs = performance.now();
    this.hasHit ||= isHit;
    return decisions.filter(({ kind }) => kind !== "damage" && kind !== "end");
  }
}
