// The curves that turn a pose into movement.

/** @import { Pose } from "./cast.js" */

export const TURN = 2 * Math.PI;

/** The part after the point, from 0 to 1 for negative numbers too. @param {number} value */
export const fraction = (value) => value - Math.floor(value);

/** @type {(from: number, to: number, share: number) => number} */
export const lerp = (from, to, share) => from + (to - from) * share;

/**
 * How far `value` has come from `start` to `end`, from 0 to 1.
 * @type {(value: number, start: number, end: number) => number}
 */
export const span = (value, start, end) =>
  Math.min(1, Math.max(0, (value - start) / (end - start)));

/** Like `span`, but starting and stopping softly. @type {typeof span} */
export function ease(value, start, end) {
  const share = span(value, start, end);
  return share * share * (3 - 2 * share);
}

/** Like `span`, but as a fall with one bounce. @type {typeof span} */
export function drop(value, start, end) {
  const share = span(value, start, end);
  if (share < 0.7) return (share / 0.7) ** 2;
  return 1 - 0.09 * Math.sin((Math.PI * (share - 0.7)) / 0.3);
}

/** 1 on the beat, 0 just before the next. @param {number} beat */
export const thump = (beat) => (1 - fraction(beat)) ** 3;

/** A number from 0 to 1 that looks random and is the same every time. @param {number} seed */
export const scatter = (seed) => fraction(Math.sin(seed * 127.1 + 31.7) * 43758.5453);

/**
 * The movements that all characters share, damped by `calm` and stilled by defeat.
 * @param {Pose} pose
 */
export function groove({ beat, hurt, attack, defeated, calm }) {
  const alive = 1 - ease(defeated, 0, 0.3);
  const reach = calm ? 0.15 : 1;
  const life = alive * reach;
  return {
    alive,
    life,
    kick: thump(beat) * life,
    hop: Math.abs(Math.sin(Math.PI * beat)) * life,
    sway: Math.cos(Math.PI * beat) * life,
    recoil: hurt * life,
    windup: ease(attack, 0, 1) * alive,
    shudder: calm ? 0 : Math.sin(defeated * 70) * Math.sin(Math.PI * span(defeated, 0, 0.45)),
  };
}

/** @typedef {ReturnType<typeof groove>} Groove */
