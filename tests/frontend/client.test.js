import assert from "node:assert/strict";
import test from "node:test";
import { MatchClient } from "#arcade/match/client.js";
import { ServerClock } from "#arcade/match/clock.js";
import * as rules from "../../src/fliperama/games/pong/static/rules.js";
import { fakeServer } from "./fake-server.js";

const START = rules.start({ options: { points: 5, speed: 1 }, delaysMs: [0, 0] }, 1);
const [SEAT, CROSSING] = [rules.defender(START), rules.crossingTick(START.ball)];
const LANDING = rules.ballY(START.ball, CROSSING);

async function seated(context, solo = false) {
  const { open, admit } = fakeServer(context);
  const client = new MatchClient({ rules, unitsPerSecond: 60 }, { seats: [SEAT], solo, open });
  const connect = () => admit(client, START, [0, 0]);
  const at = (tick, ...targets) =>
    client.step((tick * 1000) / 60, () => targets.map((target) => [SEAT, target]));
  return { client, connect, socket: await connect(), at };
}

const ofKind = (socket, kind) => socket.sent.filter((message) => message[0] === kind);

test("an input moves the paddle on the very next frame, with no word from the server", async (t) => {
  const { socket, at } = await seated(t);
  at(10);
  const { predicted, time } = at(11, 0);
  assert.equal(Math.round(rules.paddleY(predicted.paddles[SEAT], time)), 27_000 - 950);
  assert.deepEqual(ofKind(socket, "act"), [["act", 0, SEAT, 10, 0]]);
});

test("a crossing is foreseen and marked once, and no later input is stamped before it", async (t) => {
  const { socket, at } = await seated(t);
  at(1, LANDING);
  assert.deepEqual(at(CROSSING - 0.5).foreseen, []);
  assert.equal(at(CROSSING + 0.5).foreseen[0].kind, "return");
  assert.deepEqual(at(CROSSING + 1.5, 0).foreseen, []);
  assert.deepEqual(ofKind(socket, "mark"), [["mark", CROSSING]]);
  assert.equal(ofKind(socket, "act")[1][3], CROSSING);
});

test("an input on the frame of a crossing carries the mark", async (t) => {
  const { socket, at } = await seated(t);
  at(CROSSING - 0.5);
  at(CROSSING + 0.5, 0);
  assert.deepEqual(ofKind(socket, "act"), [["act", 0, SEAT, CROSSING - 1, 0, CROSSING]]);
  assert.deepEqual(ofKind(socket, "mark"), []);
});

/** Sends an input every 100 ms for 3 s. Returns the pings that were carried and those sent alone. */
async function pingsWhilePlaying(context, ackDelayMs) {
  const { socket, at } = await seated(context);
  let nowMs = 0;
  performance.now.mock.mockImplementation(() => nowMs);
  while (ofKind(socket, "ping").length < 5) {
    nowMs += 40;
    context.mock.timers.tick(40);
  }
  const startMs = nowMs;
  socket.sent.length = 0;
  for (let sequence = 0; sequence < 30; sequence++) {
    nowMs = startMs + 100 * (sequence + 1);
    at(6 * (sequence + 1), sequence);
    const [, , seat, time, value, , roundTripMs] = socket.sent.at(-1);
    const echo = roundTripMs === undefined ? [] : [nowMs];
    nowMs += ackDelayMs;
    socket.hear("ack", sequence, seat, time, value, ...echo);
    context.mock.timers.tick(100);
  }
  const carried = ofKind(socket, "act").filter((act) => act.length === 7);
  return { carried: carried.length, alone: ofKind(socket, "ping").length };
}

test("inputs carry the pings of a player who is sending them", async (t) => {
  assert.deepEqual(await pingsWhilePlaying(t, 0), { carried: 2, alone: 0 });
});

test("a carried ping whose answer is slow does not stand in for the usual one", async (t) => {
  assert.equal((await pingsWhilePlaying(t, 8)).alone, 1);
});

test("a clamped input is replayed as the server applied it", async (t) => {
  const { socket, at } = await seated(t);
  at(1, LANDING);
  at(CROSSING);
  socket.hear("ack", 0, SEAT, CROSSING, LANDING);
  socket.hear("verdict", [CROSSING, CROSSING]);
  const { decided, confirmed, predicted } = at(CROSSING + 9);
  assert.equal(decided[0].kind, "point");
  assert.deepEqual(predicted, confirmed);
});

test("alone, a long frame stalls the game instead of skipping part of it", async (t) => {
  const { at } = await seated(t, true);
  assert.equal(Math.round(at(600).time), 6);
});

test("leaving is said again after a reconnection", async (t) => {
  const { client, connect, socket } = await seated(t);
  client.leave();
  socket.onclose({ code: 1006 });
  const next = await connect();
  assert.deepEqual([ofKind(next, "leave").length, ofKind(next, "ready").length], [1, 0]);
});

test("the clock trusts its quickest sample, and corrects itself gradually", () => {
  const clock = new ServerClock();
  clock.sample(0, 5_090, 100);
  assert.equal(clock.at(100), 5_140);
  clock.sample(100, 5_110, 120);
  assert.equal(clock.at(200), 5_237);
  assert.equal(clock.at(9_000), 14_000);
});

test("answers that a long stall held up do not move the clock", () => {
  const clock = new ServerClock();
  clock.sample(0, 5_005, 10);
  for (let sentMs = 500; sentMs < 7_500; sentMs += 500) clock.sample(sentMs, sentMs + 5_005, 7_600);
  assert.equal(clock.at(7_600), 12_600);
});
