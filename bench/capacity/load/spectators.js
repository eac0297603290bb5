// Pong spectators. They run no frames, and only measure how long each input takes to reach them.

import * as rules from "../../../src/fliperama/games/pong/static/rules.js";
import { Client } from "./client.js";
import { crowd } from "./tally.js";

const PONG = { rules, unitsPerSecond: rules.TICKS_PER_SECOND };
const MAX_REMEMBERED = 20_000;

/** When each input was sent, by its match and its target. @type {Map<string, number>} */
const sentAt = new Map();
/** @type {Set<string>} */
const watched = new Set();

/** @param {string} url */
const matchOf = (url) => url.slice(0, url.indexOf("?"));

/** @type {(url: string, target: number) => void} */
export function noteSent(url, target) {
  if (watched.size === 0 || !watched.has(matchOf(url))) return;
  const key = `${matchOf(url)} ${target}`;
  sentAt.delete(key);
  sentAt.set(key, performance.now());
  if (sentAt.size > MAX_REMEMBERED) sentAt.delete(sentAt.keys().next().value ?? "");
}

/** @param {string} url */
export async function watch(url) {
  const match = matchOf(url);
  watched.add(match);
  /** @param {any[]} message */
  function heard(message) {
    const at = message[0] === "relay" && sentAt.get(`${match} ${message[3]}`);
    if (at) crowd.tally.watchedMs.push(performance.now() - at);
  }
  const client = new Client(PONG, { url, seats: [] }, heard, () => {
    if (!client.match.ended) crowd.tally.faults++;
  });
  await client.opened;
}
