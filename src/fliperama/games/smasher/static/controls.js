// Turns presses into inputs, each at the moment of its own event: frames play no part in judging.

/** @import { Point, Reading } from "#arcade/devices.js" */
/** @import { Act } from "#arcade/match/game.js" */

import { preferences } from "./preferences.js";

/** By input value: the lanes, defence, then the items. */
const FIXED = [
  ["Pad14", "Pad2"],
  ["Pad12", "Pad3"],
  ["Pad15", "Pad1"],
  ["Pad13", "Pad0", "Defend"],
  ["Digit1", "Pad4", "Item0"],
  ["Digit2", "Pad5", "Item1"],
  ["Digit3", "Pad7", "Item2"],
];

/** @type {(code: string) => number | undefined} */
export function actionOf(code) {
  const bound = preferences.keys.findIndex((pair) => pair.some((key) => key.code === code));
  const action = bound >= 0 ? bound : FIXED.findIndex((codes) => codes.includes(code));
  return action >= 0 ? action : undefined;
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
