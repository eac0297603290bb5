// The twin of rules.py.

/** @import { Decision, Input, Setup } from "#arcade/match/game.js" */
/** @typedef {{ eclipses: number[], presses: number[][], scores: number[][] }} State */

export const PASS_MS = 3500;
export const UNPRESSED = -1;

/** @type {(setup: Setup, seed: number) => State} */
export function start(setup, seed) {
  const eclipses = Array.from({ length: setup.options.moons }, (_, moon) => {
    seed = (seed * 48271) % 2147483647;
    return moon * PASS_MS + 1400 + (seed % 1200);
  });
  return { eclipses, presses: [0, 1].map(() => eclipses.map(() => UNPRESSED)), scores: [[], []] };
}

/** @type {(state: State, inputs: Input[], frontiers: number[]) => [State, Decision[]]} */
export function advance(state, inputs, frontiers) {
  const { eclipses, presses, scores } = structuredClone(state);
  for (const [seat, time] of inputs) {
    const moon = Math.floor(time / PASS_MS);
    if (presses[seat][moon] === UNPRESSED) presses[seat][moon] = time;
  }
  const decisions = [];
  for (const [seat, frontier] of frontiers.entries()) {
    const passed = Math.min(eclipses.length, Math.floor(frontier / PASS_MS));
    for (let moon = scores[seat].length; moon < passed; moon++) {
      const value = points(presses[seat][moon], eclipses[moon]);
      scores[seat].push(value);
      decisions.push({ kind: "score", seat, time: (moon + 1) * PASS_MS, value });
    }
  }
  return [{ eclipses, presses, scores }, decisions];
}

/** @type {(press: number, eclipse: number) => number} */
export function points(press, eclipse) {
  return Math.max(0, 100 - Math.floor(Math.abs(press - eclipse) / 4));
}

/** @type {(state: State, seat: number) => number | null} */
export function nextWake({ eclipses, scores }, seat) {
  return scores[seat].length < eclipses.length ? (scores[seat].length + 1) * PASS_MS : null;
}

/** @param {State} state */
export function ranks({ eclipses, scores }) {
  if (scores.some(({ length }) => length < eclipses.length)) return null;
  const [left, right] = scores.map(sum);
  return [left < right ? 2 : 1, right < left ? 2 : 1];
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
