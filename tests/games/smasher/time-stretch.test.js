import assert from "node:assert/strict";
import test from "node:test";
import { stretch } from "../../../src/fliperama/games/smasher/static/time-stretch.js";

const RATE = 44_100;

async function stretched(sampleAt, rate) {
  const samples = Float32Array.from({ length: 4 * RATE }, (_, n) => sampleAt(n / RATE));
  const result = new Float32Array(2 * RATE);
  await stretch([samples], [result], { sampleRate: RATE, from: 0, rate });
  return result;
}

for (const rate of [0.5, 0.8, 1.5]) {
  test(`at ${rate} times the speed a tone keeps its pitch`, async () => {
    const second = (await stretched((s) => Math.sin(2 * Math.PI * 440 * s), rate)).slice(
      RATE / 2,
      -RATE / 2,
    );
    const cycles = second.filter((value, n) => value >= 0 && second[n - 1] < 0).length;
    assert.ok(Math.abs(cycles - 440) <= 2, `${cycles} Hz`);
  });

  test(`at ${rate} times the speed a burst of sound is centred where its note is`, async () => {
    const burst = (s) => Math.sin(2 * Math.PI * 300 * s) * Math.exp(-(((s - 0.75) / 0.02) ** 2));
    const energies = (await stretched(burst, rate)).map((value) => value ** 2);
    const total = energies.reduce((sum, energy) => sum + energy);
    const centreS = energies.reduce((sum, energy, n) => sum + energy * n, 0) / total / RATE;
    assert.ok(Math.abs(centreS - 0.75 / rate) < 0.01, `${centreS} s`);
  });
}
