// What goes on around the guests in any evening: the GM's screens, bystanders and chat. It also
// keeps the evening's time, and prints what was observed as JSON.
//
// Each line of the process's input says that one more real browser has joined.

/** @import { Guest } from "./guest.js" */

import { monitorEventLoopDelay, performance } from "node:perf_hooks";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser } from "./browser.js";
import { DELAYS, Dice } from "./habits.js";
import { plan } from "./plan.js";
import { Tab } from "./tab.js";
import { now, tally } from "./tally.js";

const BYSTANDER_PATHS = ["/", "/tournaments/", "/", "/rooms/", "/", "/games/pong/", "/", "/watch/"];
/** Bystanders open two pages a second beside 200 guests, and fewer beside fewer. */
const BYSTANDER_GAP_MS = 100_000 / (plan.guests + plan.phones);
const BYSTANDER_STAY_MS = 500;
/** The last guest needs about this long to load the page and press the button. */
const JOINING_MS = 1500;
const LOAD_WINDOW_MS = 5000;

const dice = new Dice(-1);
/** @type {Set<Tab>} */ const tabs = new Set();
let phonesJoined = 0;
let busiest = 0;

/** @param {number} ms From the evening's beginning. */
const until = (ms) => sleep(Math.max(0, plan.beginsAt + ms - now()));

/** Opens a page of the host's, which stays open. @param {string} visitor @param {string} path */
export function keepOpen(visitor, path) {
  const tab = new Tab(visitor, new Browser(plan.hostCookies), dice);
  tab.onFailure = () => tab.page.sleep(dice.between(DELAYS.reload)).then(() => tab.go(path));
  tab.go(path);
  tabs.add(tab);
  return tab;
}

/** Has the guests come at random moments of the time for joining. @param {Guest[]} guests */
export function invite(guests) {
  for (const guest of guests) {
    until(dice.between([0, plan.joinMs - JOINING_MS])).then(() => guest.arrive());
  }
}

/** Resolves when they and the phones are in, or the GM gives up. @param {Guest[]} guests */
export async function allHaveJoined(guests) {
  await until(plan.joinMs);
  const areAllIn = () => phonesJoined === plan.phones && guests.every((guest) => guest.hasJoined);
  while (!areAllIn() && now() < plan.beginsAt + plan.joinMs + plan.patienceMs) await sleep(100);
}

/**
 * Plays the evening until the programme resolves or the time is up, and then ends the process.
 * @param {Guest[]} guests @param {() => Promise<unknown>} programme
 */
export async function holdEvening(guests, programme) {
  createInterface({ input: process.stdin })
    .on("line", () => phonesJoined++)
    .on("close", () => process.exit(1));
  for (const { tab } of guests) tabs.add(tab);
  await until(0);
  const [lag, cpuBefore] = [monitorEventLoopDelay({ resolution: 5 }), process.cpuUsage()];
  lag.enable();
  watchOwnLoad();
  browse();
  if (plan.linesPerSecond) chat(guests);
  await Promise.race([until(plan.lengthMs), programme()]);

  const stoppedAt = now();
  const { user, system } = process.cpuUsage(cpuBefore);
  for (const tab of tabs) tab.close();
  const generator = {
    cpuShare: (user + system) / 1000 / (stoppedAt - plan.beginsAt),
    busiest,
    lagP99Ms: Math.max(0, lag.percentile(99) / 1e6 - 5),
  };
  const report = JSON.stringify({ ...tally, beganAt: plan.beginsAt, stoppedAt, generator });
  process.stdout.write(report, () => process.exit());
}

/** Each page has its own tab, so that a slow one is timed to its end. */
async function browse() {
  const browser = new Browser();
  for (let turn = 0; ; turn++) {
    await until(turn * BYSTANDER_GAP_MS);
    const tab = new Tab("bystander", browser, dice);
    const leave = () => {
      tab.close();
      tabs.delete(tab);
    };
    tab.onLoad = tab.onFailure = () => sleep(BYSTANDER_STAY_MS).then(leave);
    tab.go(BYSTANDER_PATHS[turn % BYSTANDER_PATHS.length]);
    tabs.add(tab);
  }
}

/** @param {Guest[]} guests */
async function chat(guests) {
  const talkers = ["tournament", "everyone"].map((tab) => guests.filter((g) => g.panel === tab));
  const groups = talkers.filter((group) => group.length > 0);
  for (let line = 1; ; line++) {
    await until((1000 * line) / plan.linesPerSecond);
    const group = groups[line % groups.length];
    const first = Math.floor(dice.between([0, group.length]));
    if (group[first].hasLeft) continue;
    [...group.slice(first), ...group.slice(0, first)].find((guest) => guest.maySpeak)?.say(line);
  }
}

async function watchOwnLoad() {
  for (;;) {
    const before = performance.eventLoopUtilization();
    await sleep(LOAD_WINDOW_MS);
    busiest = Math.max(busiest, performance.eventLoopUtilization(before).utilization);
  }
}
