import assert from "node:assert/strict";
import test from "node:test";
import { MatchClient } from "#arcade/match/client.js";
import {
  actionOf,
  Controls,
  keymap,
} from "../../../src/fliperama/games/smasher/static/controls.js";
import * as rules from "../../../src/fliperama/games/smasher/static/rules.js";
import { ViewModel } from "../../../src/fliperama/games/smasher/static/view-model.js";
import { fakeServer } from "../../frontend/fake-server.js";

const moments = Array.from({ length: 60 }, (_, n) => [1000 + 310 * n, n % 7 ? 1 : 2]);
const material = { lengthMs: 21_000, moments, attacks: [], dangers: [], noFail: true };
const START = rules.start(
  { options: {}, delaysMs: [0], material: { ...material, healthPercent: 0 } },
  5,
);
const ERRORS = [0, 45, -46, 90, -91, 135, -135, 136, 46, -45, -136];
const PRESSES = START.notes
  .map(([ms, lane], n) => ({ atMs: ms + ERRORS[n % 11], code: ["KeyA", "KeyW", "KeyD"][lane] }))
  .sort((a, b) => a.atMs - b.atMs);

/** Each event reaches the page a few ms after it happened, as in a browser. */
async function playAt(context, framesPerSecond) {
  const timekeeper = { start() {}, stop() {}, at: (ms) => ms };
  const server = fakeServer(context);
  const options = { seats: [0], solo: true, open: server.open, timekeeper };
  const client = new MatchClient({ rules, unitsPerSecond: 1000 }, options);
  const socket = await server.admit(client, START, [0]);
  const controls = new Controls();
  let [waiting, frame] = [PRESSES, null];
  for (let nowMs = 0; nowMs < 22_000; nowMs += 1000 / framesPerSecond) {
    const presses = waiting.filter(({ atMs }) => atMs + 5 <= nowMs);
    waiting = waiting.slice(presses.length);
    const inputs = controls.read({ presses, releases: [] }, START.chart);
    frame = client.step(nowMs, () => inputs.map(([ms, value]) => [0, value, ms]));
  }
  const inputs = socket.sent.filter(([kind]) => kind === "act").map((act) => act.slice(2));
  return { shown: frame.predicted.runs[0], inputs };
}

for (const framesPerSecond of [30, 60, 144]) {
  test(`judging at ${framesPerSecond} frames a second is that of the exact presses`, async (t) => {
    const exact = PRESSES.map(({ atMs, code }) => [0, atMs, actionOf(code)]);
    const [{ runs }] = rules.advance(START, exact, [21_000]);
    assert.ok(runs[0].misses > 0 && runs[0].grades.every((count) => count > 0));
    assert.deepEqual(await playAt(t, framesPerSecond), { shown: runs[0], inputs: exact });
  });
}

test("a key that is bound again leaves its old action, which takes the displaced key", () => {
  keymap.rebind(0, 0, { code: "KeyF", label: "F" });
  keymap.rebind(2, 1, { code: "KeyW", label: "W" });
  assert.deepEqual(
    ["KeyF", "ArrowLeft", "KeyW", "KeyD"].map((code) => actionOf(code)),
    [0, undefined, 2, 1],
  );
  keymap.useLayout("usual");
  assert.equal(actionOf("ArrowLeft"), 0);
});

test("a note that was in reach at a pause can be hit during the count-in", async (t) => {
  const timekeeper = { start() {}, stop() {}, at: (ms) => ms };
  const { open, admit } = fakeServer(t);
  const options = { seats: [0], solo: true, open, timekeeper };
  const client = new MatchClient({ rules, unitsPerSecond: 1000 }, options);
  const socket = await admit(client, START, [1130]);
  socket.hear("status", "running", 1130, 1130);
  const [ms, lane] = START.notes[0];
  const { foreseen } = client.step(ms, () => [
    [0, lane, ms - 600],
    [0, lane, ms],
  ]);
  assert.deepEqual(
    foreseen.map(({ kind }) => kind),
    ["ok", "damage"],
  );
});

test("an attack that is not parried speeds the notes up until its bars are over", () => {
  const speedsAfter = (inputs) => {
    const chart = { ...START.chart, attacks: [[500, 4000]], show: {} };
    const [predicted] = rules.advance({ ...START, chart }, inputs, [700]);
    const viewModel = new ViewModel();
    const frame = { predicted, focus: 0, decided: [], foreseen: [] };
    return [3000, 6000].map((time) => viewModel.update({ ...frame, time }, 3000).speed.toFixed(2));
  };
  assert.deepEqual(speedsAfter([]), ["1.55", "1.00"]);
  assert.deepEqual(speedsAfter([[0, 500, rules.DEFEND]]), ["1.00", "1.00"]);
});

test("a hold is let go only by the key, button or finger that last pressed it", () => {
  const controls = new Controls(({ x }) => x);
  const read = (presses, releases, holds = [[0, 500]]) =>
    controls.read({ presses, releases }, { lanes: 4, holds, guards: [] }).map(([, value]) => value);
  const finger = { atMs: 2, code: "Pointer", source: "finger 1", at: { x: 3 } };
  assert.deepEqual(
    read([{ atMs: 1, code: "KeyK" }, finger, { atMs: 3, code: "Pad13" }], []),
    [7, 7, 1],
  );
  assert.deepEqual(read([], [{ atMs: 4, code: "KeyK" }]), []);
  assert.deepEqual(
    read(
      [],
      [
        { ...finger, atMs: 5 },
        { atMs: 6, code: "Pad13" },
      ],
    ),
    [15, 9],
  );
  assert.deepEqual(read([{ atMs: 7, code: "KeyD" }], [{ atMs: 8, code: "KeyD" }], []), [0]);
});
