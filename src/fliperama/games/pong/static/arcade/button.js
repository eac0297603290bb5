// Arcade's one button: a key, a click, a gamepad's button, or a flick toward the far end.

/** @import { Point, Pointer, Reading } from "#arcade/devices.js" */
/** @import { Act } from "#arcade/match/game.js" */

import { FIRST_BUTTON_ACTION, keymap } from "../controls.js";
import { BUTTON, WIDTH } from "../rules.js";

/** Each side's buttons when two share a gamepad. A player with one of their own has them all. */
const PAD_BUTTONS = [
  [4, 6],
  [0, 1, 2, 3, 5, 7],
];
/** A flick goes this far forward, in court units, and less far sideways, within these ticks. */
const [FLICK_LENGTH, FLICK_TICKS] = [5_000, 7];

export class Button {
  /** The seats that held a gamepad's button down on the last frame. @type {Set<number>} */
  #holding = new Set();
  /** Each finger's recent places, by where it came down.
   * @type {WeakMap<Point, (Point & { time: number })[]>} */
  #paths = new WeakMap();
  #flickedAt = [-Infinity, -Infinity, -Infinity, -Infinity];
  #seats;
  #locate;

  /**
   * @param {number[]} seats This browser's.
   * @param {(point: Point) => Point} locate From the canvas to the court.
   */
  constructor(seats, locate) {
    this.#seats = seats;
    this.#locate = locate;
  }

  /** @type {(reading: Reading, time: number) => Act[]} */
  read({ presses, pointers, gamepads }, time) {
    /** @type {Set<number>} */
    const pressed = new Set();
    for (const { code, at, isClick } of presses) {
      const side = (keymap.actionOf(code) ?? -1) - FIRST_BUTTON_ACTION;
      if (side >= 0) pressed.add(this.#seatOf(side));
      if (code === "Smash") pressed.add(this.#seats[0]);
      if (isClick && at) pressed.add(this.#seatAt(at));
    }
    for (const pointer of pointers) {
      if (this.#isFlick(pointer, time)) pressed.add(this.#seatAt(pointer.from));
    }
    const holding = new Set(this.#seats.filter((seat) => this.#holdsButton(gamepads, seat)));
    for (const seat of holding) if (!this.#holding.has(seat)) pressed.add(seat);
    this.#holding = holding;
    return [...pressed].map((seat) => [seat, BUTTON]);
  }

  /** A lone player has both sides' keys, and both halves of the screen. @param {number} side */
  #seatOf(side) {
    return this.#seats[side] ?? this.#seats[0];
  }

  /** @param {Point} point */
  #seatAt(point) {
    return this.#seatOf(this.#locate(point).x < WIDTH / 2 ? 0 : 1);
  }

  /** @type {(pointer: Pointer, time: number) => boolean} */
  #isFlick({ at, from }, time) {
    const [seat, now] = [this.#seatAt(from), { time, ...pick(this.#locate(at)) }];
    const before = this.#paths.get(from) ?? [];
    // A finger that rests sends nothing, so its last place counts as where it was a moment ago.
    const recent = before.filter((place) => time - place.time <= FLICK_TICKS);
    const path = recent.length > 0 ? recent : before.slice(-1).map((p) => ({ ...p, time }));
    const isFlick = path.some(({ x, y }) => {
      const forward = (now.x - x) * (seat % 2 ? -1 : 1);
      return forward >= FLICK_LENGTH && forward > Math.abs(now.y - y);
    });
    this.#paths.set(from, [...path, now]);
    if (!isFlick) return false;
    const isNew = Math.abs(time - this.#flickedAt[seat]) > FLICK_TICKS;
    this.#flickedAt[seat] = time;
    return isNew;
  }

  /** @type {(gamepads: Gamepad[], seat: number) => boolean} */
  #holdsButton(gamepads, seat) {
    const isShared = this.#seats.length > 1 && gamepads.length === 1;
    const own = this.#seats.length > 1 && !isShared ? gamepads.slice(seat, seat + 1) : gamepads;
    const numbers = isShared ? PAD_BUTTONS[seat] : PAD_BUTTONS.flat();
    return own.some(({ buttons }) => numbers.some((number) => buttons[number]?.pressed));
  }
}

/** A `DOMPoint` cannot be spread. @param {Point} point */
const pick = ({ x, y }) => ({ x, y });
