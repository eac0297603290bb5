import assert from "node:assert/strict";
import test from "node:test";
import { beatAt, msOfBeat } from "../../../src/fliperama/games/smasher/static/beats.js";

const steady = { firstBeatMs: 100, beatUs: 500_000 };
const changing = { ...steady, beatsMs: [100, 600, 850, 2850] };

test("a steady song counts its beats from the first, in both directions", () => {
  assert.deepEqual(
    [-400, 100, 1350].map((ms) => beatAt(steady, ms)),
    [-1, 0, 2.5],
  );
  assert.equal(msOfBeat(steady, 3), 1600);
});

test("beats follow tempo changes and stops, and go on steadily past both ends", () => {
  const times = [-400, 100, 725, 1850, 3350];
  assert.deepEqual(
    times.map((ms) => beatAt(changing, ms)),
    [-1, 0, 1.5, 2.5, 4],
  );
  assert.deepEqual(
    [-1, 2, 5].map((beat) => msOfBeat(changing, beat)),
    [-400, 850, 3850],
  );
});
