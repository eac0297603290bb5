import assert from "node:assert/strict";
import test from "node:test";
import { MatchClient } from "#arcade/match/client.js";
import { InputJournal } from "#arcade/match/journal.js";
import { silentSong } from "../../bench/silent-song.js";
import * as rules from "../../src/fliperama/games/smasher/static/rules.js";
import { fakeServer } from "./fake-server.js";

const notes = Array.from({ length: 40 }, (_, n) => [1000 + 500 * n, 0]);
const material = { lengthMs: 30_000, notes, attacks: [], dangers: [], healthPercent: 0 };
const START = rules.start({ options: {}, delaysMs: [0], material }, 1);
const EXACT = { start() {}, stop() {}, at: (ms) => ms };
const sentMessages = (socket) => socket.sent.filter(([kind]) => kind !== "ping");

function newClient(server, options) {
  const settings = { seats: [0], solo: true, open: server.open, timekeeper: EXACT, ...options };
  return new MatchClient({ rules, unitsPerSecond: 1000 }, settings);
}

/** Hits three notes and misses the fourth. The server hears only of the first. */
async function playOnADeadLink(server) {
  const client = newClient(server);
  const socket = await server.admit(client, START, [0], { takesLateInputs: true });
  for (const [ms] of notes.slice(0, 3)) client.step(ms, () => [[0, 0, ms]]);
  const shown = client.step(2800, () => []).predicted.runs[0];
  assert.deepEqual([shown.grades, shown.misses], [[3, 0, 0], 1]);
  const [heard] = rules.advance(START, [[0, 1000, 0]], [1000]);
  const status = ["waiting", 9000, null];
  const readmit = (next) =>
    server.admit(next, heard, [1000], { status, received: 1, takesLateInputs: true });
  return { client, socket, shown, readmit };
}

for (const cut of ["lost link", "reload"]) {
  test(`after a ${cut}, what never arrived is sent once, and the screen is as it was`, async (t) => {
    const server = fakeServer(t);
    const { client, socket, shown, readmit } = await playOnADeadLink(server);
    const journal = JSON.parse(JSON.stringify(client.journal));
    const next = cut === "reload" ? newClient(server, { journal }) : client;
    if (next === client) socket.onclose({ code: 1006 });
    t.mock.timers.reset();
    t.mock.timers.enable({ apis: ["setTimeout"] });
    const again = await readmit(next);
    assert.deepEqual(next.step(20_000, () => []).predicted.runs[0], shown);
    assert.deepEqual(
      sentMessages(again).map(([kind, ...fields]) => [
        kind,
        ...(kind === "act" ? fields.slice(1) : fields),
      ]),
      [["recover"], ["act", 0, 1500, 0], ["act", 0, 2000, 0], ["mark", 2720], ["ready"]],
    );
  });
}

test("another device does not play through the time that the server's clock ran on", async (t) => {
  const server = fakeServer(t);
  const { readmit } = await playOnADeadLink(server);
  const other = newClient(server);
  const socket = await readmit(other);
  assert.equal(other.step(20_000, () => []).predicted.runs[0].lives, rules.LIVES);
  assert.deepEqual(sentMessages(socket), [["recover"], ["ready"]]);
});

test("late news of a start skips no note: the song starts behind, or is started again", async (t) => {
  const server = fakeServer(t);
  const startLate = async (byMs) => {
    const client = newClient(server, { timekeeper: silentSong() });
    const status = ["running", 1000, 2100 - byMs];
    const socket = await server.admit(client, START, [1000], { status, takesLateInputs: true });
    return { frame: client.step(0, () => []), sentMessages: sentMessages(socket).flat() };
  };
  const behind = await startLate(1500);
  assert.deepEqual(
    [Math.round(behind.frame.time), behind.sentMessages],
    [-500, ["recover", "ready"]],
  );
  const again = await startLate(6000);
  assert.deepEqual(again.sentMessages, ["recover", "ready", "pause", "ready"]);
  assert.deepEqual([again.frame.playing, again.frame.foreseen], [false, []]);
});

test("a start that crosses the player's pause plays nothing behind the menu", async (t) => {
  const server = fakeServer(t);
  const client = newClient(server);
  const status = ["paused", 0, null];
  const socket = await server.admit(client, START, [0], { status, takesLateInputs: true });
  client.setReady(false);
  socket.hear("snapshot", START, [0], 0);
  socket.hear("status", "running", 0, 5000);
  const { playing, foreseen } = client.step(5000, () => []);
  assert.deepEqual([playing, foreseen, sentMessages(socket).at(-1)], [false, [], ["pause"]]);
});

test("a journal that does not follow on from the server's state is not sent", () => {
  const unsent = (received, frontier) => {
    const journal = new InputJournal({ end: 10, inputs: [], marked: 0 });
    for (const time of [100, 200, 200]) journal.add([0, time, 1]);
    journal.mark(300);
    return [journal.takeUnsent(received, [frontier]).length, journal.marked];
  };
  assert.deepEqual(unsent(10, 50), [3, 300]);
  assert.deepEqual(unsent(12, 200), [1, 300]);
  assert.deepEqual(unsent(13, 200), [0, 300]);
  assert.deepEqual(unsent(9, 50), [0, 0], "the server lacks more than it holds");
  assert.deepEqual(unsent(14, 250), [0, 0], "another device has pressed");
  assert.deepEqual(unsent(11, 250), [0, 0], "another device has played on");
});
