// The load generator. Each line of input is an order as JSON, and gets one line in reply.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { arrive, carryOn } from "./party.js";
import { PongMatch, pace } from "./pong.js";
import { keepRetrying } from "./refused-players.js";
import { SmasherDuel } from "./smasher.js";
import { watch } from "./spectators.js";
import { crowd, Tally } from "./tally.js";

const AT_ONCE = 8;
/** Longer than a countdown and the slowest flight of the ball. */
const STALLED_MS = 9_000;

/** @type {import("./match.js").Match[]} */
let matches = [];
let bytesBefore = 0;

/** @type {Record<string, (...given: any[]) => unknown>} */
const orders = {
  async play(path, name, addresses) {
    const driver = (await import(pathToFileURL(path).href))[name];
    matches.push(...(await inTurns(addresses, (at) => new PongMatch().open(driver, at))));
  },
  async duel(addresses) {
    matches.push(...(await inTurns(addresses, (urls) => new SmasherDuel().open(urls))));
  },
  async watch(urls) {
    await inTurns(urls, watch);
  },
  async party(guests) {
    await inTurns(guests, arrive);
    carryOn(guests);
  },
  keepRetrying(addresses) {
    for (const url of addresses.flat()) keepRetrying(url);
  },
  pace(inputsPerSecond, isPointer) {
    Object.assign(pace, { inputsPerSecond, isPointer });
  },
  running() {
    matches = matches.filter((match) => !match.isOver);
    return matches.length;
  },
  begin() {
    crowd.tally = new Tally();
    bytesBefore = bytesRead();
  },
  report() {
    const running = matches.filter((match) => !match.isOver);
    for (const match of running) match.countOverdue();
    const stalled = running.filter((match) => performance.now() - match.decidedAt > STALLED_MS);
    return {
      ...crowd.tally.summary(),
      matches: running.length,
      stalled: stalled.length,
      bytes: bytesRead() - bytesBefore,
    };
  },
};

function bytesRead() {
  return matches.flatMap((match) => match.seats).reduce((sum, seat) => sum + seat.bytesRead(), 0);
}

/** @type {<T>(items: any[], act: (item: any) => Promise<T>) => Promise<T[]>} */
async function inTurns(items, act) {
  const done = [];
  for (let first = 0; first < items.length; first += AT_ONCE) {
    done.push(...(await Promise.all(items.slice(first, first + AT_ONCE).map(act))));
  }
  return done;
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...given] = JSON.parse(line);
  console.log(JSON.stringify({ reply: (await orders[name](...given)) ?? null }));
}
process.exit();
