import assert from "node:assert/strict";
import test from "node:test";
import { Controls } from "../../../src/fliperama/games/pong/static/controls.js";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";

const [TOP, MIDDLE, BOTTOM] = [5_000, 27_000, 49_000];
const keys = (...codes) => ({ keys: new Set(codes) });
const pad = (left, right) => ({ axes: [0, left, 0, right], buttons: [] });
const finger = (x, y, fromX = x) => ({ at: { x, y }, from: { x: fromX, y } });

/**
 * Feeds in one reading per tick. Returns the inputs sent, and the paddles' heights a tick later.
 */
function play(seats, readings) {
  const controls = new Controls(seats, (point) => point);
  let state = rules.start({ options: { points: 5, speed: 1 }, delaysMs: [0, 0] }, 1);
  const sent = readings.flatMap((given, tick) => {
    const reading = { keys: new Set(), pointers: [], gamepads: [], ...given };
    const inputs = controls.steer(reading, state, tick).map(([seat, y]) => [seat, tick, y]);
    [state] = rules.advance(state, inputs, [0, 0]);
    return inputs;
  });
  return { sent, heights: state.paddles.map((paddle) => rules.paddleY(paddle, readings.length)) };
}

test("a key sends one input when pressed and one when released", () => {
  const { sent } = play([0], [keys("KeyW"), keys("KeyW"), {}, {}]);
  assert.deepEqual(sent, [
    [0, 0, TOP],
    [0, 2, MIDDLE - 2 * rules.PADDLE_SPEED],
  ]);
});

test("every device moves the paddle at the same top speed", () => {
  const devices = [
    keys("KeyS"),
    keys("ArrowDown"),
    { pointers: [finger(0, 54_000)] },
    { gamepads: [pad(1, 0)] },
    { gamepads: [pad(0, 1)], ...keys("KeyS") },
  ];
  for (const reading of devices) {
    assert.equal(play([1], Array(10).fill(reading)).heights[1], MIDDLE + 10 * rules.PADDLE_SPEED);
  }
});

test("a half-tilted stick moves more slowly, and a resting one not at all", () => {
  const travel = (lean) =>
    play([0], Array(12).fill({ gamepads: [pad(lean, 0)] })).heights[0] - MIDDLE;
  assert.ok(travel(0.4) > 0.3 * travel(1) && travel(0.4) < 0.7 * travel(1));
  assert.equal(travel(0.1), 0);
});

test("a pointer is sent 20 times a second, and its last place is never lost", () => {
  const moves = Array.from({ length: 59 }, (_, n) => ({ pointers: [finger(0, 26_000 + n)] }));
  const { sent } = play([0], [...moves, {}, {}, {}]);
  assert.equal(sent.filter(([, tick]) => tick < 60).length, 20);
  assert.equal(sent.at(-1)[2], 26_058);
});

test("two players share a keyboard, a screen or a gamepad, or take a gamepad each", () => {
  const sharings = [
    keys("KeyW", "ArrowDown"),
    { pointers: [finger(90_000, 54_000), finger(60_000, 0, 10_000)] },
    { gamepads: [pad(-1, 1)] },
    { gamepads: [pad(-1, 0), pad(1, 0)] },
  ];
  for (const reading of sharings) {
    assert.deepEqual(play([0, 1], [reading]).sent, [
      [0, 0, TOP],
      [1, 0, BOTTOM],
    ]);
  }
});
