// Plays one raid with a screen and a room of phones. Prints `started` when the song begins, `ended`
// when it is over, and then a line of JSON with what each of them saw.

import { setTimeout as sleep } from "node:timers/promises";
import { materialOf } from "../../../src/fliperama/games/smasher/static/raid/run.js";
import { Link, monotonicMs } from "./link.js";
import { Phone } from "./phone.js";
import { Visitor } from "./visitor.js";

const FRAME_MS = 1000 / 60;
const JOIN_EVERY_MS = 50;
const SCREEN_ROUND_TRIP_MS = 40;
const PATIENCE_MS = 30_000;

/** @type {{ url: string, code: string, screenPath: string, cookies: Record<string, string>, players: number }} */
const orders = JSON.parse(process.argv[2]);

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** @type {(isSo: () => boolean, what: string, patienceMs?: number) => Promise<void>} */
async function until(isSo, what, patienceMs = PATIENCE_MS) {
  const deadline = performance.now() + patienceMs;
  while (!isSo()) {
    if (performance.now() > deadline) throw new Error(`Waited in vain for ${what}`);
    await sleep(20);
  }
}

// Of every twenty, one stalls and one comes late.
const phones = Array.from({ length: orders.players }, (_, number) => {
  const skill = random();
  const plan = {
    name: `Phone ${number + 1}`,
    roundTripMs: 10 + 140 * random(),
    skill,
    difficulty: Math.min(2, Math.floor(3 * skill * (0.5 + 0.7 * random()))),
    stalls: number % 20 === 9,
    joinsAt: number % 20 === 19 ? 0.1 + 0.5 * random() : 0,
  };
  return new Phone(plan, random);
});

/** When each frame reached the screen, by its time. @type {Record<number, number>} */
const framesAt = {};
const screenLink = new Link(SCREEN_ROUND_TRIP_MS, random);
screenLink.onDelivered = (text) => {
  if (text.startsWith('["frame"')) framesAt[JSON.parse(text)[1].time] = monotonicMs();
};
const host = new Visitor(orders.url, screenLink, orders.cookies);
const { config, client: screen } = await host.open(orders.screenPath);
const { lengthMs } = materialOf(config.setup).charts[0];
screen.socket.connect();
setInterval(() => {
  screen.keepTime(performance.now());
  for (const phone of phones) phone.step();
}, FRAME_MS);

const punctual = phones.filter(({ plan }) => plan.joinsAt === 0);
await Promise.all(
  punctual.map((phone, n) =>
    sleep(n * JOIN_EVERY_MS).then(() => phone.join(orders.url, orders.code)),
  ),
);
await until(() => punctual.every((phone) => phone.isIn), "everyone to be in");
screen.start();
await until(() => screen.timeAt(performance.now()) > 0, "the start");
console.log("started");
const startedMs = performance.now();
for (const { link } of phones) link.receivedBytes = 0;
for (const phone of phones.filter(({ plan }) => plan.joinsAt > 0)) {
  sleep(phone.plan.joinsAt * lengthMs).then(() => phone.join(orders.url, orders.code));
}
await until(() => screen.ended, "the end", lengthMs + PATIENCE_MS);
const seconds = (performance.now() - startedMs) / 1000;
console.log("ended");
await until(() => phones.every(({ client }) => client?.ended), "the phones to hear of the end");

const seen = phones.map(({ plan, decisions, writtenAt, clockErrorsMs, link }) => ({
  seat: screen.names.indexOf(plan.name),
  decisions,
  writtenAt,
  clockErrorsMs,
  bytesPerSecond: link.receivedBytes / (seconds * (1 - plan.joinsAt)),
}));
process.stdout.write(`${JSON.stringify({ phones: seen, framesAt })}\n`, () => process.exit(0));
