// Steers a simulated Pong paddle, often leaving the return to the last moment.

/** @import { State } from "../../src/fliperama/games/pong/static/rules.js" */

import * as rules from "../../src/fliperama/games/pong/static/rules.js";

const { HEIGHT, PADDLE_SPEED } = rules;

/**
 * How a player meets the ball. It waits `gap` ticks of travel out of reach (or within reach, if
 * negative), and `dash` ticks before the crossing it makes for the ball, or away from it.
 */
const STYLES = [
  { share: 0.5, gap: -4, dash: 0, away: false }, // In good time.
  { share: 0.38, gap: 1.5, dash: 2, away: false }, // Just in time.
  { share: 0.06, gap: 3.5, dash: 2, away: false }, // Just too late.
  { share: 0.06, gap: -1.5, dash: 2, away: true }, // There, and gone at the last moment.
];

export class Defender {
  #plan = { crossing: -1, style: STYLES[0], pressAt: Infinity };
  #seat;

  /** @param {number} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** @type {(state: State, time: number) => [number, number][]} */
  steer(state, time) {
    if (rules.defender(state) !== this.#seat) return [];
    const crossing = rules.crossingTick(state.ball);
    if (crossing !== this.#plan.crossing)
      this.#plan = { crossing, style: pickStyle(), pressAt: pickPress(state, crossing) };
    const { gap, dash, away } = this.#plan.style;
    const y = rules.ballY(state.ball, crossing);
    const inward = y < HEIGHT / 2 ? 1 : -1;
    const reach = rules.paddleHalf(state, this.#seat) + rules.BALL_RADIUS;
    let target = y + inward * Math.max(0, reach + gap * PADDLE_SPEED);
    if (dash && time >= crossing - dash) target = away ? y + (inward * HEIGHT) / 2 : y;
    const inputs = this.moveTo(state, target);
    if (time < this.#plan.pressAt) return inputs;
    this.#plan.pressAt = Infinity;
    return [...inputs, [this.#seat, rules.BUTTON]];
  }

  /** @type {(state: State, target: number) => [number, number][]} */
  moveTo({ paddles }, target) {
    const paddle = paddles[this.#seat];
    return target === (paddle.moves.at(-1)?.[1] ?? paddle.target) ? [] : [[this.#seat, target]];
  }
}

function pickStyle() {
  let roll = Math.random();
  for (const style of STYLES) {
    roll -= style.share;
    if (roll < 0) return style;
  }
  return STYLES[0];
}

/**
 * In Arcade, most presses fall within a tick or two of the counter's window opening or closing.
 * @type {(state: State, crossing: number) => number}
 */
function pickPress({ arcade }, crossing) {
  if (!arcade) return Infinity;
  const edge = Math.random() < 0.5 ? arcade.terms.counterTicks : 2;
  return crossing - edge + 4 * (Math.random() - 0.25);
}
