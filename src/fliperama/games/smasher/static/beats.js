// Converts between a play's time and its beats, at a steady tempo or a changing one.

/** @import { Presentation } from "./rules.js" */

/** The fractional beat number at a time. @type {(show: Presentation, ms: number) => number} */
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

/**
 * The time of a beat, which may be fractional.
 * @type {(show: Presentation, beat: number) => number}
 */
export function msOfBeat({ beatsMs = [], firstBeatMs, beatUs }, beat) {
  const known = Math.max(0, Math.min(Math.floor(beat), beatsMs.length - 1));
  const from = beatsMs[known] ?? firstBeatMs;
  const isBetween = beat >= 0 && known + 1 < beatsMs.length;
  return from + (beat - known) * (isBetween ? beatsMs[known + 1] - from : beatUs / 1000);
}

/**
 * The shortest beat, averaged over three so that one odd beat does not count for much.
 * @param {Presentation} show
 */
export function shortestBeatMs({ beatsMs = [], beatUs }) {
  return beatsMs
    .slice(3)
    .reduce((least, ms, index) => Math.min(least, (ms - beatsMs[index]) / 3), beatUs / 1000);
}
