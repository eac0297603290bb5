// Finds which of its own attacks the boss is making. `tactics.py` places them.

/** @import { Presentation } from "./rules.js" */

const WARNING_MS = 2600;

/** The attack that is on, or about to be. @type {(show: Presentation, time: number) => Trick | null} */
export function trickAt({ tricks = [] }, time) {
  const found = tricks.find(([from, until]) => from - WARNING_MS <= time && time < until);
  return found ? { name: found[2], isOn: time >= found[0] } : null;
}

/** @typedef {{ name: string, isOn: boolean }} Trick */
