// Turns presses into inputs. Each has its own event's time, so the frame rate cannot affect
// judging.

/** @import { Point, Reading } from "#arcade/devices.js" */
/** @import { Act } from "#arcade/match/game.js" */

import { Keymap } from "#arcade/keymap.js";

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

/** @type {(code: string) => number | undefined} */
export function actionOf(code) {
  const action = BUTTONS.findIndex((codes) => codes.includes(code));
  return action >= 0 ? action : keymap.actionOf(code);
}

/**
 * @param {Reading} reading
 * @param {number} seat
 * @param {(pageMs: number) => number} songMs
 * @param {(point: Point) => number} laneAt
 * @returns {Act[]}
 */
export function actsOf({ presses }, seat, songMs, laneAt) {
  return presses.flatMap(({ code, atMs, at }) => {
    const action = at ? laneAt(at) : actionOf(code);
    return action === undefined ? [] : [[seat, action, Math.round(songMs(atMs))]];
  });
}
