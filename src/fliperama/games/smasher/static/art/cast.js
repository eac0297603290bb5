// The hero, the six bosses and the place where each is fought, in stage order.

import { drawBaron } from "./baron.js";
import { drawConfetti } from "./confetti.js";
import { drawEclipse } from "./eclipse.js";
import { drawMedusa } from "./medusa.js";
import { drawNullPointer } from "./null-pointer.js";
import { orbit } from "./orbit.js";
import { drawOverclock } from "./overclock.js";
import { parade } from "./parade.js";
import { reactor } from "./reactor.js";
import { sea } from "./sea.js";
import { station } from "./station.js";
import { sunset } from "./sunset.js";

export { drawHero } from "./hero.js";

/** @import { Palette } from "#arcade/surface.js" */

/**
 * @typedef {object} Pose
 * @property {number} beat Beats into the song, with a fraction. May be negative.
 * @property {number} hurt 1 on a hit, decaying to 0.
 * @property {number} attack From 0 to 1: a boss's wind-up, or the kick of the hero's shot.
 * @property {number} defeated From 0 to 1, where only a wreck is left.
 * @property {number} rage The share of health lost.
 * @property {boolean} calm Whether the player has asked for less motion.
 * @property {boolean} [isFlat] Whether to leave out the glow, to save time.
 */

/**
 * Draws in a box from -500 to 500 on both axes, and leaves the pen as it was.
 * @typedef {(pen: CanvasRenderingContext2D, pose: Pose, palette: Palette) => void} Character
 */

/**
 * `paint` is slow, and meant to be pre-rendered. `animate` goes over it on every frame.
 * @typedef {object} Backdrop
 * @property {(pen: CanvasRenderingContext2D, width: number, height: number,
 *   palette: Palette) => void} paint
 * @property {(pen: CanvasRenderingContext2D, width: number, height: number,
 *   time: Pick<Pose, "beat" | "calm">, palette: Palette) => void} animate
 */

/** @type {Character[]} */
export const BOSSES = [
  drawBaron,
  drawMedusa,
  drawOverclock,
  drawEclipse,
  drawConfetti,
  drawNullPointer,
];

/** @type {Backdrop[]} */
export const BACKDROPS = [sunset, sea, reactor, orbit, parade, station];

/** @type {Backdrop} */
export const NO_BACKDROP = {
  paint(pen, width, height, { night }) {
    pen.fillStyle = night;
    pen.fillRect(0, 0, width, height);
  },
  animate() {},
};
