// Smasher's audio guide: a sound cue for each note and attack, one beat before it is due.

/** @import { Speaker, Voice } from "#arcade/audio.js" */
/** @import { PlayerState, State } from "./rules.js" */

import { beatAt, msOfBeat } from "./beats.js";
import { DEFEND, PLAYING } from "./rules.js";

/** How far ahead cues are scheduled: enough for a slow frame, but not far into a pause. */
const AHEAD_MS = 200;

/** The cue for each input value: the lanes, then defence. @type {Voice[]} */
const VOICES = [
  { wave: "sawtooth", hz: 262, seconds: 0.2, gain: 0.6, pan: -1 },
  { wave: "square", hz: 622, seconds: 0.16, gain: 0.4, pan: 0 },
  { wave: "sine", hz: 1480, seconds: 0.2, gain: 0.6, pan: 1 },
  { wave: "noise", hz: 1200, toHz: 5000, seconds: 0.4, gain: 2, pan: 0 },
];

export class AudioGuide {
  /** @type {number | null} */ #zeroS = null;
  #scheduledToMs = 0;
  #speaker;

  /** @param {Speaker} speaker */
  constructor(speaker) {
    this.#speaker = speaker;
  }

  /**
   * @param {{ state: State, run: PlayerState }} view
   * @param {number | null} zeroS Where match time 0 is on the audio clock, while the song plays.
   */
  follow({ state, run }, zeroS) {
    if (zeroS !== this.#zeroS) [this.#zeroS, this.#scheduledToMs] = [zeroS, -Infinity];
    if (zeroS === null || run.fate !== PLAYING) return;
    const speaker = this.#speaker;
    const nowMs = 1000 * (speaker.context.currentTime - zeroS);
    const fromMs = Math.max(nowMs, this.#scheduledToMs);
    this.#scheduledToMs = nowMs + AHEAD_MS;
    for (const [ms, key] of cuesBetween(state, run, fromMs, this.#scheduledToMs)) {
      speaker.play({ ...VOICES[key], at: zeroS + ms / 1000 }, speaker.guides);
    }
  }
}

/** @type {(state: State, run: PlayerState, fromMs: number, untilMs: number) => number[][]} */
function cuesBetween({ notes, chart: { show, attacks } }, run, fromMs, untilMs) {
  const cues = [];
  const parries = attacks.slice(run.attack).map(([ms]) => [ms, DEFEND]);
  for (const [targets, first] of /** @type {const} */ ([
    [notes, run.note],
    [parries, 0],
  ])) {
    for (let index = first; index < targets.length; index++) {
      const [dueMs, key] = targets[index];
      const ms = msOfBeat(show, beatAt(show, dueMs) - 1);
      if (ms >= untilMs) break;
      if (ms >= fromMs) cues.push([ms, key]);
    }
  }
  return cues;
}
