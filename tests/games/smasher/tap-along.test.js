import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CLICKS_MS,
  latenessOf,
} from "../../../src/fliperama/games/smasher/static/raid/tap-along.js";

const WOBBLE_MS = [0, 30, -25, 10, -10, 0, 20, -30, 5, 0];

test("taps measure a delay from a little early up to that of Bluetooth", () => {
  for (const delayMs of [-60, 0, 140, 610]) {
    const measured = latenessOf(CLICKS_MS.map((ms, n) => ms + delayMs + WOBBLE_MS[n]));
    assert.ok(Math.abs(measured - delayMs) <= 10, `${measured} for ${delayMs}`);
  }
});

test("a slip or a missed click does no harm", () => {
  const taps = CLICKS_MS.map((ms) => ms + 200).toSpliced(4, 2, CLICKS_MS[4] + 500);
  assert.equal(latenessOf(taps), 200);
});

test("too few taps, or drumming, measure nothing", () => {
  assert.equal(latenessOf([]), null);
  assert.equal(latenessOf(CLICKS_MS.slice(0, 5)), null);
  assert.equal(latenessOf(Array.from({ length: 80 }, (_, n) => 3000 + 110 * n)), null);
});
