// Holds a pointer's targets back for as long as they would not change where the paddle goes.
//
// A paddle moves at one speed, so all targets that lie well ahead of it are alike until it nears
// one. Only the latest is then sent, and the paddle takes the path that it would have taken anyway.

/** @import { Paddle } from "./rules.js" */

import { PADDLE_SPEED, paddleY } from "./rules.js";

/** A held target is sent this long before it matters, so that the others hear of it in time. */
const LEAD_TICKS = 3;
/** After a long frame, a held target is stamped up to this far back: within the lag allowance. */
const MAX_BACKDATE_TICKS = 12;

export class TargetThinner {
  /** The latest target, if it has not been sent. @type {number | null} */
  held = null;
  #lastTime = 0;

  /**
   * Call this on every frame. Returns the targets to send, each with its stamp if that is not now.
   * @param {Paddle} paddle
   * @param {number} time
   * @param {number | null} target A new one, if there is one.
   * @param {boolean} mayHold Whether the new target is a pointer's.
   * @returns {[target: number, time?: number][]}
   */
  next(paddle, time, target, mayHold) {
    const stamp = Math.min(time, Math.max(this.#lastTime, time - MAX_BACKDATE_TICKS));
    this.#lastTime = time;
    /** @type {[number, number?][]} */
    const due = [];
    // A new target replaces the held one, unless that has already made a difference.
    const leadTicks = target === null ? LEAD_TICKS : 0;
    if (this.held !== null && ticksAlike(paddle, time, this.held) <= leadTicks) {
      due.push([this.held, stamp]);
      this.held = null;
    }
    if (target === null) return due;
    this.held = null;
    if (due.length > 0) return [...due, [target]];
    if (target === lastTarget(paddle)) return [];
    if (!mayHold || ticksAlike(paddle, time, target) <= LEAD_TICKS) return [[target]];
    this.held = target;
    return [];
  }
}

/** @param {Paddle} paddle */
export function lastTarget(paddle) {
  return paddle.moves.at(-1)?.[1] ?? paddle.target;
}

/**
 * How much longer the paddle would move in just the same way if it had this other target.
 * @type {(paddle: Paddle, time: number, other: number) => number}
 */
function ticksAlike(paddle, time, other) {
  const y = paddleY(paddle, time);
  const ahead = lastTarget(paddle) - y;
  return Math.min(Math.abs(ahead), (other - y) * Math.sign(ahead)) / PADDLE_SPEED;
}
