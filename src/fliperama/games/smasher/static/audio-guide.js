// Smasher's audio guide: a sound cue for each note and attack, one beat before it is due.

/** @import { Speaker, Voice } from "#arcade/audio.js" */
/** @import { PlayerState, State } from "./rules.js" */

import { beatAt, msOfBeat } from "./beats.js";
import { PLAYING } from "./rules.js";

/** How far ahead cues are scheduled: enough for a slow frame, but not far into a pause. */
const AHEAD_MS = 200;

/** The cue for each of three lanes. @type {Voice[]} */
const VOICES = [
  { wave: "sawtooth", hz: 262, seconds: 0.2, gain: 0.6, pan: -1 },
  { wave: "square", hz: 622, seconds: 0.16, gain: 0.4, pan: 0 },
  { wave: "sine", hz: 1480, seconds: 0.2, gain: 0.6, pan: 1 },
];
/** With four, the two inner lanes lean to their own sides. @type {Voice[]} */
const WIDE_VOICES = [
  VOICES[0],
  { wave: "triangle", hz: 415, seconds: 0.18, gain: 0.7, pan: -0.4 },
  { ...VOICES[1], hz: 784, pan: 0.4 },
  VOICES[2],
];
/** @type {Voice} */
const DEFENCE = { wave: "noise", hz: 1200, toHz: 5000, seconds: 0.4, gain: 2, pan: 0 };

export class AudioGuide {
  /** @type {number | null} */ #zeroS = null;
  #scheduledToMs = 0;
  #speaker;

  /** @param {Speaker} speaker */
  constructor(speaker) {
    this.#speaker = speaker;
  }

  /**
   * @param {{ state: State, played: PlayerState }} view
   * @param {number | null} zeroS Where match time 0 is on the audio clock, while the song plays.
   */
  follow({ state, played: run }, zeroS) {
    if (zeroS !== this.#zeroS) [this.#zeroS, this.#scheduledToMs] = [zeroS, -Infinity];
    if (zeroS === null || run.fate !== PLAYING) return;
    const speaker = this.#speaker;
    const nowMs = 1000 * (speaker.context.currentTime - zeroS);
    const fromMs = Math.max(nowMs, this.#scheduledToMs);
    this.#scheduledToMs = nowMs + AHEAD_MS;
    for (const [ms, voice] of cuesBetween(state, run, fromMs, this.#scheduledToMs)) {
      speaker.play({ ...voice, at: zeroS + ms / 1000 }, speaker.guides);
    }
  }
}

/** @type {(state: State, run: PlayerState, fromMs: number, untilMs: number) => [number, Voice][]} */
function cuesBetween(
  { notes, chart: { show, attacks, holds, guards, lanes } },
  run,
  fromMs,
  untilMs,
) {
  /** @type {[number, Voice][]} */
  const cues = [];
  for (const [targets, first, lengths] of /** @type {const} */ ([
    [notes, run.note, holds],
    [attacks, run.attack, guards],
  ])) {
    for (let index = first; index < targets.length; index++) {
      const [dueMs, lane] = targets[index];
      const ms = msOfBeat(show, beatAt(show, dueMs) - 1);
      if (ms >= untilMs) break;
      if (ms < fromMs) continue;
      const voice = targets === attacks ? DEFENCE : (lanes > 3 ? WIDE_VOICES : VOICES)[lane];
      const isHeld = lengths.some(([other]) => other === index);
      cues.push([ms, isHeld ? held(voice) : voice]);
    }
  }
  return cues;
}

/** The cue for a hold is longer, and slides up. @type {(voice: Voice) => Voice} */
function held(voice) {
  return { ...voice, toHz: 2 * (voice.toHz ?? voice.hz), seconds: voice.seconds + 0.5 };
}
