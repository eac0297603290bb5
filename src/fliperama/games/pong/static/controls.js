// Turns keys, pointers and gamepads into targets for the paddles. The rules set the top speed.

/** @import { Point, Reading } from "#arcade/devices.js" */
/** @import { Act } from "#arcade/match/game.js" */
/** @import { State } from "./rules.js" */

import { Keymap } from "#arcade/keymap.js";
import * as rules from "./rules.js";
import { lastTarget, TargetThinner } from "./target-thinner.js";

const { HEIGHT, WIDTH } = rules;

/** Up and down for the left paddle, then for the right, then each one's button in Arcade. */
export const keymap = new Keymap("pong", {
  usual: [["KeyW"], ["KeyS"], ["ArrowUp"], ["ArrowDown"], ["Space"], ["ArrowLeft"]],
  left: [["KeyW"], ["KeyS"], ["KeyE"], ["KeyD"], ["Space"], ["ArrowLeft"]],
  right: [["KeyI"], ["KeyK"], ["ArrowUp"], ["ArrowDown"], ["Space"], ["ArrowLeft"]],
});
export const FIRST_BUTTON_ACTION = 4;
const STICKS = [1, 3];
const [PAD_UP, PAD_DOWN] = [12, 13];
const DEAD_ZONE = 0.2;
const FULL_TILT = 0.85;
/** Pointers and sticks change all the time, so they are read 20 times a second at most. */
const COALESCE_TICKS = 3;

export class Controls {
  #players;
  #locate;

  /**
   * @param {number[]} seats
   * @param {(point: Point) => Point} locate From the canvas to the court.
   */
  constructor(seats, locate) {
    this.#locate = locate;
    this.#players = seats.map((seat) => ({
      seat,
      // A lone player uses both sets of keys, both sticks and both halves of the screen.
      sides: seats.length === 1 ? [0, 1] : [seat],
      tilt: 0,
      /** @type {number | null} */
      pointedAt: null,
      changedAt: -Infinity,
      thinner: new TargetThinner(),
    }));
  }

  /** @type {(reading: Reading, state: State, time: number) => Act[]} */
  steer(reading, state, time) {
    /** @type {Act[]} */
    const inputs = [];
    for (const player of this.#players) {
      const paddle = state.paddles[player.seat];
      const tilt = tiltOf(reading, player.sides);
      const mayStream = Math.abs(time - player.changedAt) >= COALESCE_TICKS;
      player.pointedAt = tilt ? null : (this.#pointed(reading, player.sides) ?? player.pointedAt);

      let wanted = null;
      if (Math.abs(tilt) === 1) wanted = tilt * HEIGHT;
      else if (tilt ? mayStream : player.tilt) {
        wanted = rules.paddleY(paddle, time) + tilt * rules.PADDLE_SPEED * COALESCE_TICKS;
      } else if (mayStream) [wanted, player.pointedAt] = [player.pointedAt, null];
      const isPointing = !tilt && !player.tilt;
      player.tilt = tilt;

      let target = wanted === null ? null : rules.confine(state, player.seat, Math.round(wanted));
      if (target === (player.thinner.held ?? lastTarget(paddle))) target = null;
      if (target !== null) player.changedAt = time;
      for (const due of player.thinner.next(paddle, time, target, isPointing)) {
        inputs.push([player.seat, ...due]);
      }
    }
    // A socket's stamps never go back, so one seat's new input must not precede another's old one.
    return inputs.sort((a, b) => (a[2] ?? time) - (b[2] ?? time));
  }

  /** @type {(reading: Reading, sides: number[]) => number | undefined} */
  #pointed({ pointers }, sides) {
    const mine = pointers.findLast(({ from }) => {
      return sides.includes(this.#locate(from).x < WIDTH / 2 ? 0 : 1);
    });
    return mine && this.#locate(mine.at).y;
  }
}

/**
 * The combined direction of keys and sticks, from -1 (up at top speed) to 1 (down at top speed).
 * @type {(reading: Reading, sides: number[]) => number}
 */
function tiltOf({ keys, gamepads }, sides) {
  let tilt = 0;
  for (const side of sides) {
    const [[up], [down]] = keymap.keys.slice(2 * side);
    tilt += Number(keys.has(down.code)) - Number(keys.has(up.code));
  }
  // Two players take a gamepad each if there are two, and a stick each if there is one.
  const shared = sides.length === 1 && gamepads.length === 1;
  const pads = sides.length === 1 && !shared ? gamepads.slice(sides[0], sides[0] + 1) : gamepads;
  for (const { axes, buttons } of pads) {
    for (const side of shared ? sides : [0, 1]) {
      const lean = axes[STICKS[side]] ?? 0;
      if (Math.abs(lean) > DEAD_ZONE) tilt += lean / FULL_TILT;
      if (side === 0) tilt += (buttons[PAD_DOWN]?.value ?? 0) - (buttons[PAD_UP]?.value ?? 0);
    }
  }
  return rules.clamp(tilt, -1, 1);
}
