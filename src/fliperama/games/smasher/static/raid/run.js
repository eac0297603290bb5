// One player's own run in a raid: the twin of `raid/run.py`, which explains it.

/** @import { Decision, Setup } from "#arcade/match/game.js" */
/** @import { Chart, PlayerState, State } from "../rules.js" */

import * as rules from "../rules.js";

/** This input only moves time on. */
export const MARK = 10;
export const FIRST_ENTER = 20;
const ENTER_COUNT = 4;
export const ON_TIME = 1_000;
const ENTRY_MS = 1_000;

/**
 * @typedef {object} Material
 * @property {Chart[]} charts
 * @property {string[]} names
 * @property {number} startMs
 * @property {number[]} phasesMs
 * @property {number} downMs
 *
 * @typedef {object} Run
 * @property {number} difficulty
 * @property {boolean} isIn
 * @property {number} frontier
 * @property {PlayerState} play
 * @property {number} lives
 * @property {number} safeUntil
 * @property {number} falls
 */

/** @param {Setup} setup */
export const materialOf = (setup) => /** @type {Material} */ (setup.material);

/** The first state of a chart under the ordinary rules. @type {(chart: Chart, seed: number) => State} */
export function stateOf(chart, seed) {
  return rules.start({ mode: "raid", options: {}, delaysMs: [0], material: chart }, seed);
}

/** @type {(state: State) => Run} */
export function newRun({ runs: [play] }) {
  return {
    difficulty: 0,
    isIn: false,
    frontier: 0,
    play,
    lives: rules.LIVES,
    safeUntil: 0,
    falls: 0,
  };
}

/** @type {(run: Run, states: State[], downMs: number, time: number, value: number) => Decision[]} */
export function take(run, states, downMs, time, value) {
  run.frontier = time;
  if (FIRST_ENTER <= value && value < FIRST_ENTER + ENTER_COUNT) {
    enter(run, states, time, Math.min(value - FIRST_ENTER, states.length - 1));
    return [];
  }
  if (!run.isIn) return [];
  run.isIn = value >= 0;
  /** @type {[number, number, number][]} */
  const presses = 0 <= value && value <= rules.DEFEND ? [[0, time, value]] : [];
  const before = { ...states[run.difficulty], runs: [run.play] };
  const [state, decisions] = rules.advance(before, presses, [time]);
  run.play = state.runs[0];
  return decisions.flatMap((decision) => {
    const costsLife = decision.kind === "miss" && decision.time >= run.safeUntil;
    return costsLife ? [decision, ...loseLife(run, downMs, decision.time)] : [decision];
  });
}

/** @type {(run: Run, states: State[], time: number, difficulty: number) => void} */
function enter(run, states, time, difficulty) {
  const [state, firstMs] = [states[difficulty], time + ENTRY_MS];
  const [note, attack] = [state.notes, state.chart.attacks].map((timed) => {
    return timed.findLastIndex(([ms]) => ms < firstMs) + 1;
  });
  run.play = { ...run.play, note, ahead: [], attack, combo: 0 };
  [run.difficulty, run.isIn] = [difficulty, true];
}

/** @type {(run: Run, downMs: number, time: number) => Decision[]} */
function loseLife(run, downMs, time) {
  run.lives -= 1;
  if (run.lives) return [];
  [run.lives, run.safeUntil, run.falls] = [rules.LIVES, time + downMs, run.falls + 1];
  return [{ kind: "fall", seat: 0, time, value: run.falls }];
}
