// What the server sends a raid's screens ten times a second. `raid/fight.py` makes it.

/**
 * @typedef {object} Frame Health, the meter and shares are in thousandths.
 * @property {number} time
 * @property {number} health
 * @property {number} meter
 * @property {number} phase
 * @property {string} heroes A digit for each seat: its look, plus `LOOKS` in the second team.
 * @property {[seat: number, share: number][]} leaders
 * @property {number[]} teams
 * @property {number[]} shots
 * @property {[kind: string, first: number, second: number][]} events
 * @property {number} [delayMs]
 * @property {Ending} [ending]
 *
 * @typedef {object} Ending
 * @property {[place: number, seat: number, share: number][]} podium
 * @property {[figure: string, seat: number, value: number][]} awards
 */

export const [AWAY, IDLE, UP, IN_COMBO, DOWN] = [0, 1, 2, 3, 4];
export const LOOKS = 5;

/** @type {Frame} */
export const FIRST_FRAME = {
  time: 0,
  health: 1000,
  meter: 0,
  phase: 0,
  heroes: "",
  leaders: [],
  teams: [],
  shots: [],
  events: [],
};
