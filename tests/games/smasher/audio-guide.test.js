import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { AudioGuide } from "../../../src/fliperama/games/smasher/static/audio-guide.js";
import * as rules from "../../../src/fliperama/games/smasher/static/rules.js";
import { ViewModel } from "../../../src/fliperama/games/smasher/static/view-model.js";

const ZERO_S = 12.5;
const SONG = new URL(
  "../../../src/fliperama/games/smasher/songs/midnight-reactor.json",
  import.meta.url,
);

function start(moments, attacks, show) {
  const lengthMs = moments.at(-1)[0] + 1000;
  const material = { lengthMs, moments, attacks, dangers: [], healthPercent: 0, show };
  return rules.start({ options: {}, delaysMs: [0], material }, 3);
}

/** Every sound that the guide plays, given frames that come unevenly. */
function voicesOf(state) {
  const voices = [];
  const speaker = { context: {}, play: (voice) => voices.push(voice) };
  const audioGuide = new AudioGuide(speaker);
  for (let ms = -2000, frame = 0; ms < state.chart.lengthMs; ms += [7, 16, 33, 150][frame++ % 4]) {
    speaker.context.currentTime = ZERO_S + ms / 1000;
    audioGuide.follow({ state, played: state.runs[0] }, ZERO_S);
  }
  return voices;
}

/**
 * A simulated player who hears only the cues and past beats, and presses one beat after each cue.
 */
function playByEar(state, beatsMs) {
  const presses = voicesOf(state).map(({ wave, hz, at }) => {
    const ms = 1000 * (at - ZERO_S);
    const [before, last] = beatsMs.filter((beat) => beat <= ms).slice(-2);
    const key = wave === "noise" ? rules.DEFEND : Number(hz > 400) + Number(hz > 1000);
    return [0, Math.round(ms + last - before), key];
  });
  presses.sort((a, b) => a[1] - b[1]);
  return rules.advance(state, presses, [state.chart.lengthMs])[0].runs[0];
}

test("a listener hits every note of the hardest chart, and parries every attack", () => {
  const { bpm, firstBeatMs, charts, attacks } = JSON.parse(readFileSync(SONG));
  const state = start(charts.hard, attacks, { firstBeatMs, beatUs: 60e6 / bpm });
  const beatsMs = Array.from({ length: 999 }, (_, n) => firstBeatMs + ((n - 4) * 60_000) / bpm);
  const run = playByEar(state, beatsMs);
  assert.deepEqual(run.grades, [state.notes.length, 0, 0]);
  assert.deepEqual([run.bestCombo, run.parries], [state.notes.length, attacks.length]);
});

test("the calls follow a song that speeds up", () => {
  const beatsMs = Array.from({ length: 60 }, (_, n) => 800 * n - 4 * n * n);
  const moments = beatsMs.slice(4).map((ms, n) => [n % 2 ? ms : ms - 150, 1]);
  const state = start(moments, [], { beatsMs, firstBeatMs: 0, beatUs: 560_000 });
  assert.deepEqual(playByEar(state, beatsMs).grades, [moments.length, 0, 0]);
});

test("each lane has a pitch, a timbre and a side of its own", () => {
  const moments = Array.from({ length: 30 }, (_, n) => [1000 + 500 * n, 1]);
  const voices = voicesOf(start(moments, [], { firstBeatMs: 0, beatUs: 500_000 }));
  for (const trait of ["hz", "wave", "pan"]) {
    assert.equal(new Set(voices.map((voice) => voice[trait])).size, 3);
  }
});

test("a hold's call is longer than a tap's, and four lanes have four calls", () => {
  const notes = [0, 1, 2, 3, 0].map((lane, n) => [1000 + 500 * n, lane]);
  const tapped = start([[3000, 1]], [], { firstBeatMs: 0, beatUs: 500_000 });
  const chart = { ...tapped.chart, lanes: 4, holds: [[4, 600]] };
  const voices = voicesOf({ ...tapped, notes, chart });
  assert.equal(new Set(voices.map(({ hz }) => hz)).size, 4);
  assert.ok(voices[4].seconds > 2 * voices[0].seconds);
});

test("the art pulses at most three times a second, however fast the song", () => {
  for (const bpm of [100, 180, 181, 300, 400]) {
    const predicted = start([[1000, 1]], [], { firstBeatMs: 0, beatUs: 60e6 / bpm });
    const frame = { predicted, time: 1000, focus: 0, decided: [], foreseen: [] };
    const { pulseBeat } = new ViewModel().update(frame, 0);
    assert.ok(pulseBeat > 1.5 && pulseBeat <= 3.001, `${bpm}: ${pulseBeat}`);
  }
});
