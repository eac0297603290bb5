import assert from "node:assert/strict";
import test from "node:test";
import { MatchClient } from "#arcade/match/client.js";
import { Controls } from "../../../src/fliperama/games/pong/static/controls.js";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";
import {
  lastTarget,
  TargetThinner,
} from "../../../src/fliperama/games/pong/static/target-thinner.js";
import { fakeServer } from "../../frontend/fake-server.js";

const START = rules.start({ options: { points: 5, speed: 1 }, delaysMs: [0, 0] }, 1);
const TICKS = 400;

/** A hand that flicks, drags, trembles and rests, at 30 to 144 Hz, with frames of up to 200 ms. */
function randomFrames(seed) {
  let state = seed * 7_919;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const [frames, frameTicks] = [[], [2, 1, 0.5, 60 / 144][seed % 4]];
  let [y, aim, pull] = [27_000, 27_000, 0];
  for (let time = 1; time < TICKS; time += random() < 0.05 ? 12 * random() : frameTicks) {
    if (random() < 0.04 * frameTicks) [aim, pull] = [rules.HEIGHT * random(), random()];
    y += (aim - y) * pull + 1_500 * (random() - 0.5);
    const isMoving = random() < 0.8 && time < TICKS - 60;
    frames.push({ time, pointers: isMoving ? [{ at: { x: 0, y }, from: { x: 0, y } }] : [] });
  }
  return frames;
}

/** Sends every new place of the pointer, 20 times a second. */
function unthinned() {
  let [pointedAt, sentAt] = [null, -Infinity];
  return ({ pointers }, state, time) => {
    pointedAt = pointers[0]?.at.y ?? pointedAt;
    if (pointedAt === null || time - sentAt < 3) return [];
    const target = rules.confine(state, 0, Math.round(pointedAt));
    pointedAt = null;
    if (target === lastTarget(state.paddles[0])) return [];
    sentAt = time;
    return [[0, target]];
  };
}

/** Plays on the real client. Returns where the paddle is drawn, and where the server has it. */
async function play(server, frames, steer) {
  const options = { seats: [0], solo: false, open: server.open };
  const client = new MatchClient({ rules, unitsPerSecond: 60 }, options);
  const socket = await server.admit(client, START, [0, 0]);
  const drawn = frames.map(({ time, pointers }) => {
    const reading = { keys: new Set(), gamepads: [], pointers };
    const frame = client.step((time * 1000) / 60, (state, now) => steer(reading, state, now));
    return Math.round(rules.paddleY(frame.predicted.paddles[0], frame.time));
  });
  const moves = socket.sent.filter(([kind]) => kind === "act").map((act) => act.slice(3, 5));
  const paddle = { ...START.paddles[0], moves };
  const judged = Array.from({ length: TICKS }, (_, tick) => rules.paddleY(paddle, tick));
  return { drawn, judged, sent: moves.length };
}

test("a thinned pointer moves the paddle exactly as before, with fewer inputs", async (t) => {
  const server = fakeServer(t);
  let [before, after] = [0, 0];
  for (let seed = 1; seed <= 16; seed++) {
    const [frames, controls] = [randomFrames(seed), new Controls([0], (point) => point)];
    const plain = await play(server, frames, unthinned());
    const thinned = await play(server, frames, controls.steer.bind(controls));
    assert.deepEqual(thinned.judged, plain.judged, `each tick, with seed ${seed}`);
    assert.deepEqual(thinned.drawn, plain.drawn, `each frame, with seed ${seed}`);
    assert.ok(thinned.sent <= plain.sent);
    [before, after] = [before + plain.sent, after + thinned.sent];
  }
  assert.ok(after < 0.95 * before, `${after} of ${before} were sent`);
});

/** A paddle that is 20 ticks from its target, and a further target that is being held. */
function holding() {
  const [thinner, paddle] = [new TargetThinner(), { tick: 0, y: 5_000, target: 24_000, moves: [] }];
  assert.deepEqual(thinner.next(paddle, 0, 40_000, true), []);
  return (time, target = null) => thinner.next(paddle, time, target, false);
}

test("a held target is sent three ticks before it matters, so the others hear in time", () => {
  const next = holding();
  assert.deepEqual([next(16), next(17), next(18)], [[], [[40_000, 16]], []]);
});

test("after a freeze or a lost link, a held target is stamped within the lag allowance", () => {
  assert.deepEqual(holding()(300), [[40_000, 288]]);
});

test("a key is sent at once, and takes the place of a held target", () => {
  const next = holding();
  assert.deepEqual([next(1, 49_000), next(30)], [[[49_000]], []]);
});
