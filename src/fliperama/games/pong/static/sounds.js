// What each cue sounds like. Returns climb a scale as the rally grows.

/** @import { Speaker } from "#arcade/audio.js" */
/** @import { View } from "./view-model.js" */

import { WIDTH } from "./rules.js";

const PENTATONIC = [0, 3, 5, 7, 10];

/** @param {number} semitones Above the A below middle C. */
export function pitch(semitones) {
  return 220 * 2 ** (semitones / 12);
}

/** @type {(speaker: Speaker, view: View, seats: number[]) => void} */
export function playSounds(speaker, { cues, rally, ranks }, seats) {
  for (const { kind, seat, x } of cues) {
    const pan = 1.4 * (x / WIDTH - 0.5);
    if (kind === "return") {
      const step = Math.min(rally, 14);
      const hz = pitch(12 * Math.floor(step / 5) + PENTATONIC[step % 5]);
      speaker.play({ wave: "square", hz, seconds: 0.16, gain: 0.22, pan });
      speaker.play({ wave: "sine", hz: 170, toHz: 55, seconds: 0.14, gain: 0.7, pan });
      speaker.play({ wave: "noise", hz: 4000, seconds: 0.04, gain: 0.3, pan });
    } else if (kind === "wall") {
      speaker.play({ wave: "triangle", hz: pitch(-5), toHz: 130, seconds: 0.1, gain: 0.45, pan });
    } else if (kind === "point") {
      speaker.play({ wave: "noise", hz: 1800, toHz: 90, seconds: 0.7, gain: 0.8, pan });
      speaker.play({ wave: "sine", hz: 110, toHz: 35, seconds: 0.5, gain: 0.8 });
      playJingle(
        speaker,
        seats.length === 0 || seats.some((own) => own % 2 === seat),
        ranks !== null,
      );
    } else if (kind === "count" || kind === "serve") {
      const hz = pitch(kind === "serve" ? 24 : 12);
      speaker.play({ wave: "triangle", hz, seconds: kind === "serve" ? 0.3 : 0.12, gain: 0.35 });
    }
  }
}

/** @type {(speaker: Speaker, isOurs: boolean, isLast: boolean) => void} */
function playJingle(speaker, isOurs, isLast) {
  const tune = isOurs ? [3, 7, 10, 15, 19, 22, 27] : [7, 3, 0, -2, -5, -9, -12];
  tune.slice(0, isLast ? 7 : 3).forEach((semitones, index) => {
    const after = 0.12 + 0.1 * index;
    speaker.play({ wave: "sawtooth", hz: pitch(semitones), seconds: 0.4, gain: 0.16, after });
  });
}
