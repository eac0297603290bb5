// The keyboard, pointers and gamepads, gathered so that a game can read them once a frame.

/**
 * @typedef {object} Point In CSS pixels from the corner of the canvas.
 * @property {number} x
 * @property {number} y
 *
 * @typedef {object} Pointer
 * @property {Point} at
 * @property {Point} from Where a finger came down. A hovering mouse is from where it is.
 *
 * @typedef {object} Reading
 * @property {Set<string>} keys The codes of keys that are down, or were since the last reading.
 * @property {Pointer[]} pointers Those that have moved since the last reading.
 * @property {Gamepad[]} gamepads
 */

export class Devices {
  /** @type {Set<string>} */ #held = new Set();
  /** @type {Set<string>} */ #tapped = new Set();
  /** @type {Map<number, Point>} */ #origins = new Map();
  /** @type {Map<number, Pointer>} */ #moved = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    addEventListener("keydown", (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      this.#held.add(event.code);
      this.#tapped.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear()); // The keyup will go to another window.

    /** @param {PointerEvent} event */
    const track = (event) => {
      const corner = canvas.getBoundingClientRect();
      const at = { x: event.clientX - corner.left, y: event.clientY - corner.top };
      if (event.type === "pointerdown") this.#origins.set(event.pointerId, at);
      this.#moved.set(event.pointerId, { at, from: this.#origins.get(event.pointerId) ?? at });
    };
    canvas.addEventListener("pointerdown", track);
    canvas.addEventListener("pointermove", track);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("pointerup", (event) => this.#origins.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#origins.delete(event.pointerId));
  }

  /** @returns {Reading} */
  read() {
    const keys = new Set([...this.#held, ...this.#tapped]);
    const pointers = [...this.#moved.values()];
    this.#tapped.clear();
    this.#moved.clear();
    // Some browsers offer no gamepads on plain HTTP.
    const gamepads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    return { keys, pointers, gamepads };
  }
}
