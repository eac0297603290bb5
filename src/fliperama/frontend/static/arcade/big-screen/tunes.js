// The big screen's short tunes, as voices for the synthesiser.

/** @import { Voice } from "../audio.js" */

const PENTATONIC = [0, 3, 5, 7, 10, 12];

/** @param {number} semitones From the A at 440 Hz. */
const hzOf = (semitones) => 440 * 2 ** (semitones / 12);

/**
 * Notes one after another, `step` seconds apart. With a step of 0 they are a chord.
 * @type {(notes: number[], step: number, voice: Omit<Voice, "hz">) => Voice[]}
 */
function run(notes, step, { after = 0, ...voice }) {
  return notes.map((note, index) => ({ ...voice, hz: hzOf(note), after: after + index * step }));
}

/** @satisfies {Record<string, () => Voice[]>} */
export const TUNES = {
  /** On a random note of one scale, so that a room that fills up plays a melody. */
  join() {
    const note = PENTATONIC[Math.floor(Math.random() * PENTATONIC.length)];
    return run([note, note + 12], 0.06, { wave: "triangle", seconds: 0.2, gain: 0.3 });
  },
  start: () => [
    { wave: "noise", hz: 300, toHz: 6000, seconds: 0.7, gain: 0.25 },
    ...run([-12, -5, 0, 3, 7], 0.09, { wave: "sawtooth", seconds: 0.2, gain: 0.18 }),
    ...run([-24, 0, 7, 12], 0, { wave: "sawtooth", seconds: 1.2, gain: 0.14, after: 0.5 }),
  ],
  call: () => run([7, 12, 7, 15], 0.12, { wave: "square", seconds: 0.18, gain: 0.12 }),
  tick: () => run([12], 0, { wave: "square", seconds: 0.12, gain: 0.18 }),
  /** Three strikes, each with the uneven overtones of struck metal. */
  bell: () =>
    [0, 0.35, 0.7].flatMap((after) =>
      run([7, 19.2, 24.6, 32.4], 0, { wave: "sine", seconds: 1.8, gain: 0.2, after }),
    ),
  announcement: () => run([10, 3, 15], 0.22, { wave: "sine", seconds: 0.9, gain: 0.35 }),
  podium: () => [
    ...run([-4, 0, 3, 8, -2, 2, 5, 10], 0.13, { wave: "sawtooth", seconds: 0.3, gain: 0.16 }),
    ...run([-16, -14], 0.52, { wave: "triangle", seconds: 0.6, gain: 0.35 }),
    ...run([-24, 0, 4, 7, 12], 0, { wave: "sawtooth", seconds: 2.2, gain: 0.13, after: 1.04 }),
  ],
};
