import assert from "node:assert/strict";
import test from "node:test";
import { fitTempo, scaleBeats } from "#arcade/songs/grid.js";

test("halving keeps every other beat, and doubling adds one between", () => {
  assert.deepEqual(scaleBeats([0, 400, 900], 0.5), [0, 900]);
  assert.deepEqual(scaleBeats([0, 400, 900], 2), [0, 200, 400, 650, 900]);
});

test("uneven taps with a skipped beat give the beat that was meant", () => {
  const { beatMs, firstMs } = fitTempo([10_110, 10_590, 11_105, 12_095, 12_610, 13_090, 13_600]);
  assert.ok(Math.abs(beatMs - 500) < 2, String(beatMs));
  assert.ok(Math.abs(((12_100 - firstMs + beatMs / 2) % beatMs) - beatMs / 2) < 5, String(firstMs));
});
