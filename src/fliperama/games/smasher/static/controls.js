// Turns presses into inputs. Each has its own event's time, so the frame rate cannot affect
// judging.

/** @import { Point, Press, Reading } from "#arcade/devices.js" */
/** @import { Chart } from "./rules.js" */

import { Keymap } from "#arcade/keymap.js";
import { DEFEND, DOUBLER, LANE_KEYS, RELEASE, STRIKE } from "./rules.js";

/** The keys for each input value: the lanes, defence, then the items. */
export const keymap = new Keymap("smasher", {
  usual: [
    ["ArrowLeft", "KeyA"],
    ["ArrowUp", "KeyW"],
    ["ArrowRight", "KeyD"],
    ["Space", "ArrowDown"],
    ["Digit1"],
    ["Digit2"],
    ["Digit3"],
  ],
  left: [
    ["KeyA", "KeyZ"],
    ["KeyS", "KeyX"],
    ["KeyD", "KeyC"],
    ["Space", "KeyV"],
    ["KeyQ"],
    ["KeyW"],
    ["KeyE"],
  ],
  right: [
    ["KeyJ", "ArrowLeft"],
    ["KeyK", "ArrowUp"],
    ["KeyL", "ArrowRight"],
    ["Space", "ArrowDown"],
    ["KeyU"],
    ["KeyI"],
    ["KeyO"],
  ],
});
const BUTTONS = [
  ["Pad14", "Pad2"],
  ["Pad12", "Pad3"],
  ["Pad15", "Pad1"],
  ["Pad13", "Pad0", "Defend"],
  ["Pad4", "Item0"],
  ["Pad5", "Item1"],
  ["Pad7", "Item2"],
];

/** The keys of a chart with four lanes. They come before any other use of the same keys. */
export const wideKeymap = new Keymap("smasher.wide", {
  usual: [
    ["ArrowLeft", "KeyD"],
    ["ArrowDown", "KeyF"],
    ["ArrowUp", "KeyJ"],
    ["ArrowRight", "KeyK"],
  ],
  left: [
    ["KeyA", "KeyZ"],
    ["KeyS", "KeyX"],
    ["KeyD", "KeyC"],
    ["KeyF", "KeyV"],
  ],
  right: [
    ["KeyJ", "ArrowLeft"],
    ["KeyK", "ArrowDown"],
    ["KeyL", "ArrowUp"],
    ["Semicolon", "ArrowRight"],
  ],
});
const WIDE_BUTTONS = [
  ["Pad14", "Pad2"],
  ["Pad13", "Pad0"],
  ["Pad12", "Pad3"],
  ["Pad15", "Pad1"],
];
/** The left trigger, since four lanes take all the other buttons that a thumb can reach. */
const WIDE_DEFENCE = "Pad6";

/** The input that a key or a button makes. @type {(code: string, lanes?: number) => number | undefined} */
export function actionOf(code, lanes = 3) {
  if (code === WIDE_DEFENCE) return DEFEND;
  const usual = lookUp(code, BUTTONS, keymap);
  if (lanes === 3) return usual;
  const lane = lookUp(code, WIDE_BUTTONS, wideKeymap);
  if (lane !== undefined) return LANE_KEYS[lane];
  return usual !== undefined && usual >= DEFEND ? usual : undefined;
}

/** @type {(code: string, buttons: string[][], keys: Keymap) => number | undefined} */
function lookUp(code, buttons, keys) {
  const action = buttons.findIndex((codes) => codes.includes(code));
  return action >= 0 ? action : keys.actionOf(code);
}

export class Controls {
  /** Which key, button or finger last pressed each input. @type {Map<number, string>} */
  #sources = new Map();
  #laneAt;

  /** @param {(point: Point) => number} laneAt */
  constructor(laneAt) {
    this.#laneAt = laneAt;
  }

  /**
   * The inputs in a reading, in order. Letting go is one only in a chart where it can matter.
   * @type {(reading: Reading, chart: Chart) => [pageMs: number, value: number][]}
   */
  read({ presses, releases }, { lanes, holds, guards }) {
    const hasHolds = holds.length + guards.length > 0;
    const changes = [...presses, ...(hasHolds ? releases : [])].sort((a, b) => a.atMs - b.atMs);
    return changes.flatMap((change) => {
      const value = releases.includes(change) ? this.#release(change) : this.#press(change, lanes);
      return value === undefined ? [] : [[change.atMs, value]];
    });
  }

  /** @type {(press: Press, lanes: number) => number | undefined} */
  #press({ code, at, source = code }, lanes) {
    const action = at ? LANE_KEYS[this.#laneAt(at)] : actionOf(code, lanes);
    if (action !== undefined && (action < DOUBLER || action > STRIKE))
      this.#sources.set(action, source);
    return action;
  }

  /** @param {Press} release */
  #release({ code, source = code }) {
    const action = [...this.#sources].find(([, other]) => other === source)?.[0];
    if (action === undefined) return undefined;
    this.#sources.delete(action);
    return RELEASE + action;
  }
}
