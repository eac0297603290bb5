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
  #plan = { crossing: -1, style: STYLES[0] };
  #seat;

  /** @param {number} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** @type {(state: State, time: number) => [number, number][]} */
  steer(state, time) {
    if (rules.defender(state) !== this.#seat) return [];
    const crossing = rules.crossingTick(state.ball);
    if (crossing !== this.#plan.crossing) this.#plan = { crossing, style: pickStyle() };
    const { gap, dash, away } = this.#plan.style;
    const y = rules.ballY(state.ball, crossing);
    const inward = y < HEIGHT / 2 ? 1 : -1;
    const reach = rules.paddleHalf(state) + rules.BALL_RADIUS;
    let target = y + inward * Math.max(0, reach + gap * PADDLE_SPEED);
    if (dash && time >= crossing - dash) target = away ? y + (inward * HEIGHT) / 2 : y;
    return this.moveTo(state, target);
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
