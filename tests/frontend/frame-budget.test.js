import assert from "node:assert/strict";
import { test } from "node:test";
import { FrameBudget } from "#arcade/frame-budget.js";

const BEAT_MS = 1000 / 60;

/** A budget on a fake clock. */
function device() {
  const budget = new FrameBudget();
  let nowMs = 0;
  /** Plays frames, whose intervals repeat in turn. Returns the level after each. */
  return (seconds, scriptMs, intervalsMs = [BEAT_MS]) => {
    const levels = [];
    for (const untilMs = nowMs + 1000 * seconds; nowMs < untilMs; ) {
      nowMs += intervalsMs[levels.length % intervalsMs.length];
      const { level } = budget.detail;
      budget.record(
        nowMs,
        typeof scriptMs === "function" ? scriptMs(level, levels.length) : scriptMs,
      );
      levels.push(budget.detail.level);
    }
    return levels;
  };
}

const lowest = (levels) => Math.min(...levels);

test("a quick device keeps full detail on any display", () => {
  for (const hz of [30, 50, 60, 90, 144]) assert.equal(lowest(device()(20, 2, [1000 / hz])), 5);
  assert.equal(lowest(device()(20, 2, [BEAT_MS / 2, BEAT_MS / 2, BEAT_MS])), 5);
});

test("a display that starts to save power is not taken for a slow device", () => {
  for (let seconds = 2; seconds < 2.6; seconds += 0.05) {
    const play = device();
    play(seconds, 2);
    assert.equal(lowest(play(10, 2, [2 * BEAT_MS])), 5);
  }
});

test("a hidden tab, a slow start and a rare spike change nothing", () => {
  const play = device();
  assert.equal(lowest(play(0.9, 12)), 5);
  assert.equal(lowest(play(60, 20, [1000])), 5);
  assert.equal(lowest(play(20, (_, frame) => (frame % 20 ? 2 : 15))), 5);
});

test("costly scripts lower the detail before a frame drops, and only as far as needed", () => {
  const levels = device()(30, (level) => 1.5 * level);
  assert.equal(levels.at(-1), 3);
  assert.equal(lowest(levels), 3);
});

test("dropped frames lower the detail even when scripts are quick", () => {
  assert.equal(device()(6, 1, [BEAT_MS, BEAT_MS, 2 * BEAT_MS]).at(-1), 0);
  assert.equal(device()(6, 1, [4 * BEAT_MS]).at(-1), 0);
});

test("detail returns slowly, a level at a time", () => {
  const play = device();
  assert.equal(play(4, 12).at(-1), 0);
  assert.equal(play(9, 1).at(-1), 0);
  assert.equal(play(3, 1).at(-1), 1);
  assert.equal(play(45, 1).at(-1), 5);
});

test("a level that proved too costly is tried less and less often", () => {
  const levels = device()(200, (level) => (level > 3 ? 8 : 2));
  const rises = levels.flatMap((level, frame) => (level > levels[frame - 1] ? [frame] : []));
  assert.ok(rises.length >= 3 && rises.length <= 6, `${rises.length} rises`);
  assert.ok(rises.at(-1) - rises.at(-2) > 2 * (rises[1] - rises[0]));
});
