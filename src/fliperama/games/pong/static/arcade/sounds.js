// What Arcade's cues sound like. Each tells by itself what has happened, for play by ear.

/** @import { Speaker, Voice } from "#arcade/audio.js" */
/** @import { ArcadeView } from "./view-model.js" */

import { HEIGHT, WIDTH } from "../motion.js";
import { pitch } from "../sounds.js";

/** @type {(wave: Voice["wave"], semitones: number[], gain?: number) => Voice[]} */
const tune = (wave, semitones, gain = 0.25) =>
  semitones.map((step, n) => ({ wave, hz: pitch(step), seconds: 0.16, gain, after: 0.07 * n }));

/** @type {Record<string, Voice[]>} */
const VOICES = {
  "struck:smash": [{ wave: "sawtooth", hz: 90, toHz: 700, seconds: 0.4, gain: 0.5 }],
  "struck:counter": tune("square", [24, 31, 36], 0.3),
  "struck:wall": [{ wave: "square", hz: 110, toHz: 70, seconds: 0.15, gain: 0.4 }],
  "struck:shield": [{ wave: "noise", hz: 6000, toHz: 1500, seconds: 0.5, gain: 0.8 }],
  launch: [
    { wave: "noise", hz: 3000, toHz: 200, seconds: 0.35, gain: 0.9 },
    { wave: "sine", hz: 140, toHz: 40, seconds: 0.3, gain: 0.9 },
  ],
  "turn:bumper": tune("triangle", [27, 34], 0.4),
  "turn:wall": [{ wave: "square", hz: 110, toHz: 70, seconds: 0.15, gain: 0.4 }],
  "turn:slice": [{ wave: "noise", hz: 2500, seconds: 0.1, gain: 0.4 }],
  charged: tune("triangle", [12, 19, 24]),
  armed: [{ wave: "sawtooth", hz: 220, toHz: 440, seconds: 0.3, gain: 0.25 }],
  press: [{ wave: "triangle", hz: 300, seconds: 0.05, gain: 0.25 }],
  early: [{ wave: "square", hz: 120, toHz: 80, seconds: 0.2, gain: 0.25 }],
  beep: [{ wave: "sine", hz: pitch(24), seconds: 0.07, gain: 0.5 }],
  now: [{ wave: "sine", hz: pitch(36), seconds: 0.12, gain: 0.6 }],
  matchPoint: tune("sawtooth", [-12, -12, -5], 0.3),
  heartbeat: [0, 0.17].map((after) => ({
    wave: "sine",
    hz: 75,
    toHz: 45,
    seconds: 0.16,
    gain: 0.8,
    after,
  })),
};
/** @type {Record<string, number[]>} */
const PICKUP_TUNES = {
  big: [12, 16, 19, 24],
  shield: [19, 19, 26],
  battery: [12, 24, 12, 24],
  fog: [22, 18, 15, 10],
  double: [24, 31, 24, 31],
};

/** @type {(speaker: Speaker, seen: ArcadeView, seats: number[]) => void} */
export function playSounds(speaker, { cues, flight }, seats) {
  for (const { kind, seat, x, y, power = "" } of cues) {
    if (["beep", "now", "press"].includes(kind) && !seats.includes(seat)) continue;
    let voices = VOICES[kind] ?? [];
    if (kind === "pickup") voices = tune("square", PICKUP_TUNES[power], 0.2);
    if (kind === "spawn") voices = tune("sine", [36 - (24 * y) / HEIGHT], 0.3);
    if (kind === "struck:slice") {
      // It slides up for a ball that will bend up, and down for one that will bend down.
      voices = [{ wave: "sine", hz: 900, toHz: 900 * 2 ** -flight.spin, seconds: 0.4, gain: 0.4 }];
    }
    for (const voice of voices) speaker.play({ ...voice, pan: 1.4 * (x / WIDTH - 0.5) });
  }
}
