import assert from "node:assert/strict";
import test from "node:test";
import { AudioClock } from "#arcade/audio-clock.js";

/** Where the audio clock is heard to be, at each of these readings of it. */
function heard(context, stamp, timesS) {
  let [currentTime, heardMs] = [0, []];
  context.mock.method(performance, "now", () => 5000 + 1000 * currentTime);
  const clock = new AudioClock({
    get currentTime() {
      return currentTime;
    },
    getOutputTimestamp: () => ({
      contextTime: stamp(currentTime),
      performanceTime: performance.now(),
    }),
  });
  for (currentTime of timesS) {
    clock.sync();
    heardMs = [...heardMs, Math.round(clock.heardAt(performance.now()))];
  }
  return heardMs;
}

test("the clock runs in Safari 17, whose timestamp is divided by the sample rate", (t) => {
  assert.deepEqual(
    heard(t, (s) => s / 48_000, [0.1, 0.9, 60]),
    [100, 900, 60_000],
  );
});

test("a true timestamp is used, with all the delay of Bluetooth headphones", (t) => {
  assert.deepEqual(
    heard(t, (s) => s - 0.65, [2, 60]),
    [1350, 59_350],
  );
});
