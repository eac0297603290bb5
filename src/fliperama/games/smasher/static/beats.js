// Converts between a play's time and its beats, at a steady tempo or a changing one.

/** @import { Show } from "./rules.js" */

/** With a fraction. @type {(show: Show, ms: number) => number} */
export function beatAt(show, ms) {
  const beats = show.beatsMs ?? [];
  let [low, high] = [0, beats.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (beats[middle] <= ms) low = middle;
    else high = middle - 1;
  }
  const from = msOfBeat(show, low);
  return low + (ms - from) / (ms < from ? show.beatUs / 1000 : msOfBeat(show, low + 1) - from);
}

/** @type {(show: Show, beat: number) => number} */
export function msOfBeat({ beatsMs = [], firstBeatMs, beatUs }, beat) {
  const known = Math.max(0, Math.min(beat, beatsMs.length - 1));
  return (beatsMs[known] ?? firstBeatMs) + ((beat - known) * beatUs) / 1000;
}
