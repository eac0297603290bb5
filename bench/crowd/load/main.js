// Plays one evening, and prints what it observed as JSON. Each line of input says that one more
// real browser has joined.

import { monitorEventLoopDelay, performance } from "node:perf_hooks";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser } from "./browser.js";
import { Guest } from "./guest.js";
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
const LAST_UPDATES_MS = 3000;
const LOAD_WINDOW_MS = 5000;

const dice = new Dice(-1);
const guests = Array.from({ length: plan.guests }, (_, number) => {
  return new Guest(number, plan.paths[number % plan.paths.length]);
});
const tabs = new Set(guests.map(({ tab }) => tab));
let phonesJoined = 0;
let busiest = 0;

/** @param {number} ms From the evening's beginning. */
const until = (ms) => sleep(Math.max(0, plan.beginsAt + ms - now()));

/** Opens a page of the host's, which stays open. @param {string} visitor @param {string} path */
function keepOpen(visitor, path) {
  const tab = new Tab(visitor, new Browser(plan.hostCookies), dice);
  tab.onFailure = () => tab.page.sleep(dice.between(DELAYS.reload)).then(() => tab.go(path));
  tab.go(path);
  tabs.add(tab);
  return tab;
}

/** Resolves when the tournament is over. A room never is. @param {string} path */
async function host(path) {
  const gm = keepOpen("host", path.startsWith("/t/") ? `${path}?all` : path);
  if (path.startsWith("/r/")) return until(plan.lengthMs);
  keepOpen("projector", `${path}projector/`);
  await until(plan.joinMs);
  const own = guests.filter((guest) => guest.path === path);
  const areAllIn = () => phonesJoined === plan.phones && own.every((guest) => guest.hasJoined);
  while (!areAllIn() && now() < plan.beginsAt + plan.joinMs + plan.patienceMs) await sleep(100);
  gm.page.note("start", "");
  while (!gm.page.tag("podium")) {
    if (gm.page.tag("start")) await gm.page.scripts?.press("start");
    await sleep(LAST_UPDATES_MS);
  }
  await sleep(LAST_UPDATES_MS);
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

async function chat() {
  const talkers = ["tournament", "everyone"].map((tab) => guests.filter((g) => g.panel === tab));
  for (let line = 1; ; line++) {
    await until((1000 * line) / plan.linesPerSecond);
    const group = talkers[line % 2];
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

createInterface({ input: process.stdin })
  .on("line", () => phonesJoined++)
  .on("close", () => process.exit(1));
await until(0);
const [lag, cpuBefore] = [monitorEventLoopDelay({ resolution: 5 }), process.cpuUsage()];
lag.enable();
watchOwnLoad();
browse();
if (plan.linesPerSecond) chat();
for (const guest of guests) {
  until(dice.between([0, plan.joinMs - JOINING_MS])).then(() => guest.arrive());
}
await Promise.race([until(plan.lengthMs), Promise.all(plan.paths.map(host))]);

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
