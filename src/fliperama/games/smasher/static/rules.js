// The rules of Rhythm Smasher: the twin of `rules.py`, which explains them.

/** @import { Decision, Input, Setup } from "#arcade/match/game.js" */
/** @import { Note } from "#arcade/songs/note.js" */

import { assignLanes } from "./lanes.js";

export const [DEFEND, DOUBLER, SHIELD, STRIKE] = [3, 4, 5, 6];
export const LANE_KEYS = [0, 1, 2, 7];
export const RELEASE = 8;

/** @type {[name: string, windowMs: number, worth: number][]} */
export const GRADES = [
  ["great", 45, 3],
  ["good", 90, 2],
  ["ok", 135, 1],
];
const REACH_MS = 135;
export const LIVES = 6;
const DAMAGE_COMBO_CAP = 10;
const DOUBLER_MS = 8_000;
const SHIELD_MS = 6_000;
const STRIKE_PERCENT = 8;
const BIN_MS = 10;
const BINS = 27;

export const [PLAYING, BOSS_DOWN, OUT_OF_LIVES, SONG_OVER] = [0, 1, 2, 3];

const CHART_DEFAULTS = { lanes: 3, lives: LIVES, holds: [], guards: [] };
const NEW_PLAYER = {
  note: 0,
  ahead: /** @type {number[]} */ ([]),
  attack: 0,
  lives: LIVES,
  combo: 0,
  bestCombo: 0,
  score: 0,
  damage: 0,
  grades: [0, 0, 0],
  misses: 0,
  parries: 0,
  histogram: Array.from({ length: BINS }, () => 0),
  rushUntil: 0,
  doublerUntil: 0,
  shieldUntil: 0,
  used: /** @type {number[]} */ ([]),
  fate: PLAYING,
  endMs: 0,
  holding: /** @type {number[][]} */ ([]),
  held: 0,
  dropped: 0,
};

/**
 * @typedef {object} Presentation
 * @property {string} title
 * @property {string} audio
 * @property {number} fromMs
 * @property {number} ratePercent
 * @property {number} beatUs
 * @property {number} firstBeatMs
 * @property {number} boss
 * @property {string} bossName
 * @property {number} travelMs
 * @property {[number, string][]} lessons
 * @property {number[]} [beatsMs] This field and those below are missing from older replays.
 * @property {boolean} [isHidden]
 * @property {number} [loopMs]
 * @property {number[]} [phasesMs]
 * @property {[number, number, string][]} [tricks]
 * @property {number[]} [feintsMs]
 *
 * @typedef {object} Chart
 * @property {number} lengthMs
 * @property {number[][]} moments
 * @property {number[][]} attacks
 * @property {number[][]} dangers
 * @property {number} healthPercent
 * @property {boolean} noFail
 * @property {number} items
 * @property {Presentation} show
 * @property {Note[]} [notes]
 * @property {number} lanes
 * @property {number} lives
 * @property {number[][]} holds
 * @property {number[][]} guards
 *
 * @typedef {typeof NEW_PLAYER} PlayerState
 * @typedef {{ chart: Chart, notes: Note[], perfect: number, health: number, runs: PlayerState[],
 *   windowPercent: number }} State
 * @typedef {[PlayerState, [kind: string, value: number][]]} Step
 */

const { abs, floor, max, min } = Math;

/** @type {(setup: Setup, seed: number) => State} */
export function start(setup, seed) {
  const chart = /** @type {Chart} */ ({ ...CHART_DEFAULTS, ...Object(setup.material) });
  const notes = chart.notes?.length ? chart.notes : assignLanes(chart.moments, seed, chart.holds);
  const ends = chart.holds.map(([index, ms]) => notes[index][0] + ms);
  const times = [...notes.map(([ms]) => ms), ...ends].sort((a, b) => a - b);
  const perfect = times.reduce((sum, ms, combo) => sum + damageOf(chart, ms, 3, combo), 0);
  const health = floor((perfect * chart.healthPercent) / 100);
  const runs = setup.delaysMs.map(() => ({ ...NEW_PLAYER, lives: chart.lives }));
  const windowPercent = setup.options.window_percent ?? 100;
  const bare = { ...chart, moments: [], notes: [] };
  return { chart: bare, notes, perfect, health, runs, windowPercent };
}

/** @type {(state: State, inputs: Input[], frontiers: number[]) => [State, Decision[]]} */
export function advance(state, inputs, frontiers) {
  /** @type {Decision[]} */
  const decisions = [];
  const runs = state.runs.map((run, seat) => {
    /** @type {(step: Step, time: number) => PlayerState} */
    const take = ([next, happened], time) => {
      decisions.push(...happened.map(([kind, value]) => ({ kind, seat, time, value })));
      return next;
    };
    let next = run;
    const presses = inputs.filter((input) => input[0] === seat).map((input) => input.slice(1));
    for (const [time, key] of [...presses, [frontiers[seat]]]) {
      while (next.fate === PLAYING && deadline(state, next) <= time) {
        const due = deadline(state, next);
        next = take(expire(state, next, due), due);
      }
      if (next.fate === PLAYING && key !== undefined) {
        next = take(press(state, next, time, key), time);
      }
    }
    return next;
  });
  return [{ ...state, runs }, decisions];
}

/** @type {(state: State, seat: number) => number | null} */
export function nextWake(state, seat) {
  const run = state.runs[seat];
  return run.fate === PLAYING ? deadline(state, run) : null;
}

/** @type {(state: State) => number[] | null} */
export function ranks({ runs, health }) {
  if (runs.some((run) => run.fate === PLAYING)) return null;
  if (runs.length > 1) {
    return runs.map((run) => 1 + runs.filter((rival) => rival.damage > run.damage).length);
  }
  return [runs[0].fate === (health ? BOSS_DOWN : SONG_OVER) ? 1 : 2];
}

/** @type {(state: State, run: PlayerState) => number} */
function deadline(state, run) {
  const { chart, notes } = state;
  let due = min(chart.lengthMs, ...run.holding.map(([, until]) => until));
  if (run.note < notes.length) due = min(due, notes[run.note][0] + reach(state) + 1);
  if (run.attack < chart.attacks.length) {
    due = min(due, chart.attacks[run.attack][0] + reach(state) + 1);
  }
  return due;
}

/** @type {(state: State, run: PlayerState, time: number) => Step} */
function expire(state, run, time) {
  if (time === state.chart.lengthMs) return finish([run, []], SONG_OVER, time);
  for (const [key, until] of run.holding) if (until <= time) return release(state, run, time, key);
  if (run.note < state.notes.length && state.notes[run.note][0] + reach(state) < time) {
    return miss(state, run, time);
  }
  const rushUntil = state.chart.attacks[run.attack][1];
  return [{ ...run, attack: run.attack + 1, rushUntil }, [["rush", run.attack]]];
}

/** @type {(state: State, run: PlayerState, time: number) => Step} */
function miss(state, run, time) {
  const index = run.note;
  const isSafe = state.chart.noFail || state.notes[index][0] < run.shieldUntil;
  const lives = isSafe ? run.lives : run.lives - 1;
  /** @type {Step} */
  const step = [
    { ...markJudged(run, index), lives, combo: 0, misses: run.misses + 1 },
    [["miss", index]],
  ];
  return lives ? step : finish(step, OUT_OF_LIVES, time);
}

/** @type {(state: State, run: PlayerState, time: number, key: number) => Step} */
function press(state, run, time, key) {
  if (key >= RELEASE) return release(state, run, time, key - RELEASE);
  if (DEFEND < key && key <= STRIKE) return useItem(state, run, time, key);
  if (key !== DEFEND && !LANE_KEYS.slice(0, state.chart.lanes).includes(key)) return [run, []];
  const [freed, before] = release(state, run, time, key);
  const [next, after] = freed.fate === PLAYING ? strike(state, freed, time, key) : [freed, []];
  return [next, [...before, ...after]];
}

/** @type {(state: State, run: PlayerState, time: number, key: number) => Step} */
function strike(state, run, time, key) {
  const [{ notes, chart }, latest] = [state, time + reach(state)];
  if (key === DEFEND && chart.attacks[run.attack]?.[0] <= latest) {
    const [ms] = chart.attacks[run.attack];
    const holding = startHolding(run, key, time, ms, chart.guards, run.attack);
    const parried = { ...run, attack: run.attack + 1, parries: run.parries + 1, holding };
    return [parried, [["parry", run.attack]]];
  }
  const inReach = [];
  for (let index = run.note; notes[index]?.[0] <= latest; index++) {
    if (LANE_KEYS[notes[index][1]] === key && !run.ahead.includes(index)) inReach.push(index);
  }
  if (inReach.length === 0) return [{ ...run, combo: 0 }, [["stray", key]]];
  const usual = inReach.find((index) => abs(time - notes[index][0]) <= REACH_MS);
  return hit(state, run, time, usual ?? inReach[0]);
}

/** @type {(state: State, run: PlayerState, time: number, index: number) => Step} */
function hit(state, run, time, index) {
  const [ms, lane] = state.notes[index];
  const grade = GRADES.findIndex((_, n) => abs(time - ms) <= windowOf(state, n));
  const column = floor(((time - ms + reach(state)) * 100) / (state.windowPercent * BIN_MS));
  const [name, , worth] = GRADES[grade];
  const next = {
    ...markJudged(run, index),
    grades: increment(run.grades, grade),
    histogram: increment(run.histogram, min(BINS - 1, column)),
    holding: startHolding(run, LANE_KEYS[lane], time, ms, state.chart.holds, index),
  };
  return reward(state, [next, [[name, index]]], time, ms, worth);
}

/**
 * @type {(run: PlayerState, key: number, time: number, ms: number, lengths: number[][],
 *   index: number) => number[][]}
 */
function startHolding(run, key, time, ms, lengths, index) {
  const found = lengths.find(([other]) => other === index);
  return found ? [...run.holding, [key, max(time + 1, ms + found[1])]] : run.holding;
}

/** @type {(state: State, run: PlayerState, time: number, key: number) => Step} */
function release(state, run, time, key) {
  const until = run.holding.find(([other]) => other === key)?.[1];
  if (until === undefined) return [run, []];
  const next = { ...run, holding: run.holding.filter(([other]) => other !== key) };
  const isComplete = time >= until - reach(state);
  if (key === DEFEND && isComplete) return [next, [["guarded", run.attack - 1]]];
  if (key === DEFEND) {
    const rushUntil = state.chart.attacks[run.attack - 1][1];
    return [{ ...next, rushUntil }, [["rush", run.attack - 1]]];
  }
  if (!isComplete) return [{ ...next, combo: 0, dropped: run.dropped + 1 }, [["drop", key]]];
  return reward(state, [{ ...next, held: run.held + 1 }, [["held", key]]], time, until, 3);
}

/** @type {(state: State, step: Step, time: number, ms: number, worth: number) => Step} */
function reward(state, [run, happened], time, ms, worth) {
  const boost = time < run.doublerUntil ? 2 : 1;
  const damage = boost * damageOf(state.chart, ms, worth, run.combo);
  const next = {
    ...run,
    score: run.score + boost * worth * max(1, run.combo),
    combo: run.combo + 1,
    bestCombo: max(run.bestCombo, run.combo + 1),
  };
  return dealDamage(state, [next, happened], damage, time);
}

/** @type {(state: State, run: PlayerState, time: number, item: number) => Step} */
function useItem(state, run, time, item) {
  if (item - DOUBLER >= state.chart.items || run.used.includes(item)) return [run, []];
  /** @type {Step} */
  const [next, happened] = [{ ...run, used: [...run.used, item] }, [["item", item]]];
  if (item === DOUBLER) return [{ ...next, doublerUntil: time + DOUBLER_MS }, happened];
  if (item === SHIELD) return [{ ...next, shieldUntil: time + SHIELD_MS }, happened];
  return dealDamage(state, [next, happened], floor((state.health * STRIKE_PERCENT) / 100), time);
}

/** @type {(state: State, step: Step, damage: number, time: number) => Step} */
function dealDamage(state, [run, happened], damage, time) {
  /** @type {Step} */
  const step = [{ ...run, damage: run.damage + damage }, [...happened, ["damage", damage]]];
  return 0 < state.health && state.health <= step[0].damage ? finish(step, BOSS_DOWN, time) : step;
}

/** @type {(step: Step, fate: number, time: number) => Step} */
function finish([run, happened], fate, time) {
  return [{ ...run, fate, endMs: time }, [...happened, ["end", fate]]];
}

/** @type {(state: State, grade: number) => number} */
export function windowOf(state, grade) {
  return floor((GRADES[grade][1] * state.windowPercent) / 100);
}

/** @type {(state: State) => number} */
export function reach(state) {
  return floor((REACH_MS * state.windowPercent) / 100);
}

/** @type {(chart: Chart, ms: number, worth: number, combo: number) => number} */
function damageOf(chart, ms, worth, combo) {
  return worth * min(max(1, combo), DAMAGE_COMBO_CAP) * (inDanger(chart, ms) ? 2 : 1);
}

/** @type {(chart: Chart, ms: number) => boolean} */
export function inDanger(chart, ms) {
  return chart.dangers.some(([from, until]) => from <= ms && ms < until);
}

/** @type {(run: PlayerState, index: number) => PlayerState} */
function markJudged(run, index) {
  const judged = [...run.ahead, index];
  let { note } = run;
  while (judged.includes(note)) note++;
  return { ...run, note, ahead: judged.filter((other) => other > note) };
}

/** @type {(counts: number[], index: number) => number[]} */
function increment(counts, index) {
  return counts.map((count, other) => (other === index ? count + 1 : count));
}
