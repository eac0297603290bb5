// Picks a random lane for each note: the twin of `lanes.py`.

/** @import { Note } from "#arcade/songs/note.js" */

const LANES = [0, 1, 2];
const SAME_KEY_MS = 280;

/** @type {(moments: number[][], seed: number, holds?: number[][]) => Note[]} */
export function assignLanes(moments, seed, holds = []) {
  const lengthsMs = new Map(holds.map(([index, ms]) => [index, ms]));
  /** @type {Note[]} */
  const notes = [];
  const lastMs = LANES.map(() => -SAME_KEY_MS);
  let random = nextRandom(seed + 1);
  for (const [ms, count] of moments) {
    for (let drawn = 0; drawn < count; drawn++) {
      random = nextRandom(random);
      const choices = freeLanes(ms, lastMs, notes);
      const lane = choices[Math.floor(random / 256) % choices.length];
      lastMs[lane] = ms + (lengthsMs.get(notes.length) ?? 0);
      notes.push([ms, lane]);
    }
  }
  return notes;
}

/** @type {(ms: number, lastMs: number[], notes: Note[]) => number[]} */
function freeLanes(ms, lastMs, notes) {
  const rested = LANES.filter((lane) => ms - lastMs[lane] >= SAME_KEY_MS);
  if (rested.length === 0) return [lastMs.indexOf(Math.min(...lastMs))];
  const isStreak = notes.length > 1 && notes.at(-1)?.[1] === notes.at(-2)?.[1];
  const varied = rested.filter((lane) => !(isStreak && lane === notes.at(-1)?.[1]));
  return varied.length > 0 ? varied : rested;
}

/** @type {(random: number) => number} */
function nextRandom(random) {
  return (random * 48_271) % 2_147_483_647;
}
