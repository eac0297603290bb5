import assert from "node:assert/strict";
import test from "node:test";
import { Button } from "../../../src/fliperama/games/pong/static/arcade/button.js";
import {
  ArcadeViewModel,
  asSeen,
} from "../../../src/fliperama/games/pong/static/arcade/view-model.js";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";
import { ViewModel } from "../../../src/fliperama/games/pong/static/view-model.js";

/** The seats that press, given one reading a tick. */
function pressing(seats, readings) {
  const button = new Button(seats, (point) => point);
  return readings
    .flatMap((given, tick) =>
      button.read({ presses: [], pointers: [], gamepads: [], ...given }, tick),
    )
    .map(([seat]) => seat);
}
const key = (code) => ({ presses: [{ code }] });
const pad = (number) => ({
  buttons: Array.from({ length: 8 }, (_, n) => ({ pressed: n === number })),
});
function drag(x, dx, dy) {
  const from = { x, y: 9_000 };
  return Array.from({ length: 10 }, (_, n) => ({
    pointers: [{ from, at: { x: x + n * dx, y: from.y + n * dy } }],
  }));
}

test("a lone player presses with either key, a click, the pad or a gamepad, once for each", () => {
  const click = { presses: [{ code: "Canvas", at: { x: 0, y: 0 }, isClick: true }] };
  const held = { gamepads: [pad(0)] };
  assert.deepEqual(
    pressing([1], [key("Space"), key("ArrowLeft"), click, key("Smash"), held, held]),
    [1, 1, 1, 1, 1],
  );
});

test("a thumb presses by a flick forward, and not by landing, steering or pulling back", () => {
  assert.deepEqual(pressing([0], drag(9_000, 2_000, 500)), [0]);
  assert.deepEqual(pressing([1], drag(60_000, -2_000, 0)), [1]);
  const landing = { presses: [{ code: "Canvas", at: { x: 0, y: 0 }, isClick: false }] };
  for (const readings of [
    [landing],
    drag(9_000, 1_500, 3_000),
    drag(9_000, 300, 0),
    drag(40_000, -2_000, 0),
  ]) {
    assert.deepEqual(pressing([0], readings), []);
  }
});

test("two players each have a key, a half of the screen and a side of a gamepad", () => {
  const readings = [
    [key("Space"), key("ArrowLeft")],
    [{ gamepads: [pad(4)] }, { gamepads: [pad(5)] }],
    [{ gamepads: [pad(0), pad(-1)] }, { gamepads: [pad(-1), pad(0)] }],
    [...drag(9_000, 2_000, 0), ...drag(87_000, -2_000, 0)],
  ];
  for (const each of readings) assert.deepEqual(pressing([0, 1], each), [0, 1]);
});

const TERMS = {
  ...{ courts: [{ id: "pinball", bumpers: [13_500, 40_500], gap: 0, mouth: 0 }] },
  ...{ powers: ["big"], options: {}, bendPercent: 22, meter: 3, smashPercent: 280 },
  ...{ maxSmashPercent: 155, windUpTicks: 16, counterTicks: 14, counterPercent: 160 },
  ...{ powerEvery: 1, powerRadius: 6_000, bigPercent: 150, bigReturns: 1, foggyShots: 3 },
};

/** Both seats return every ball. Seat 0 presses once it can smash, and seat 1 never does. */
function* watch() {
  const setup = { options: { points: 5, speed: 1 }, delaysMs: [0, 0], material: TERMS };
  const [viewModel, arcadeModel] = [new ViewModel([0, 1], asSeen), new ArcadeViewModel()];
  let state = rules.start(setup, 3);
  for (let time = 0; time < 1_500; time++) {
    const [seat, arrival] = [rules.defender(state), rules.crossingTick(state.ball)];
    const inputs = [[seat, time, rules.ballY(state.ball, arrival) + 1_500]];
    const presses = seat === 0 && state.arcade.kits[0].meter === 3 && time === arrival - 20;
    if (presses) inputs.push([0, time, rules.BUTTON]);
    const [next, decided] = rules.advance(state, inputs, [time, time]);
    state = next;
    const news = { decided, foreseen: [], lateness: 0, playing: true, fresh: !time };
    const frame = { ...news, time, confirmed: state, predicted: state };
    const view = viewModel.update(frame);
    yield { presses, view, seen: arcadeModel.update(frame, view) };
  }
}

test("a press shows on its own frame, and a smash is announced before it flies", () => {
  const frames = [...watch()];
  const pressed = frames.findIndex(({ presses }) => presses);
  assert.deepEqual(
    [frames[pressed - 1].seen.armed[0], frames[pressed].seen.armed[0]],
    [false, true],
  );
  const kinds = frames.slice(pressed).flatMap(({ seen }) => seen.cues.map(({ kind }) => kind));
  assert.deepEqual(kinds.filter((kind) => /armed|smash|launch|beep|now/.test(kind)).slice(0, 6), [
    "armed",
    "struck:smash",
    "launch",
    "beep",
    "beep",
    "now",
  ]);
});

test("a power-up lies there until the ball reaches it, and only then takes effect", () => {
  const frames = [...watch()];
  const taken = frames.findIndex(({ seen }) => seen.cues.some(({ kind }) => kind === "pickup"));
  const { seat, x, y } = frames[taken].seen.cues.find(({ kind }) => kind === "pickup");
  const shown = [frames[taken - 1], frames[taken]].map(({ view, seen }) => {
    return [
      view.halves[seat] / view.halves[1 - seat],
      seen.arcade.powerUps.some((powerUp) => powerUp.y === y),
    ];
  });
  assert.deepEqual(shown, [
    [1, true],
    [1.5, false],
  ]);
  assert.ok(Math.abs(frames[taken].view.trail[0].x - x) < 3_500);
});

test("the ball never jumps, through bumpers and smashes", () => {
  const balls = [...watch()].map(({ view }) => view.trail[0]).slice(200);
  for (const [index, ball] of balls.slice(1).entries()) {
    assert.ok(Math.hypot(ball.x - balls[index].x, ball.y - balls[index].y) < 3_500, `at ${index}`);
  }
});
