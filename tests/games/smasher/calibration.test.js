import assert from "node:assert/strict";
import test from "node:test";
import { latenessOf } from "../../../src/fliperama/games/smasher/static/calibration.js";

test("calibration finds delays of up to a second either way, and ignores a slip", () => {
  for (const delay of [-1000, -30, 0, 650, 1000]) {
    const taps = [0, 1, 2, 4, 5].map((bar) => 2400 * bar + delay);
    assert.equal(latenessOf([...taps, 7777]), delay);
  }
});

test("calibration refuses taps that follow no beat", () => {
  assert.equal(latenessOf([0, 130, 500, 1300, 2700, 4680]), null);
});
