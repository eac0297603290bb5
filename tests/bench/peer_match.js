// Plays a match through a peer's driver, and prints what each seat heard once all is answered.

import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

const { driver, name, address, awaited } = JSON.parse(readFileSync(0, "utf8"));
const TARGETS = [1_000, 53_000];
const heard = TARGETS.map(() => ({}));
const ears = heard.map((own) => {
  const kinds = ["acknowledged", "relayed", "decided", "closed"];
  return Object.fromEntries(kinds.map((kind) => [kind, (value) => (own[kind] ??= value)]));
});

async function until(isDone) {
  while (!isDone()) await pause(10);
}

const patience = setTimeout(() => {
  throw new Error(`The match made no progress: ${JSON.stringify(heard)}`);
}, 60_000);
const seats = await (await import(driver))[name](address, ears);
for (const [index, seat] of seats.entries()) await until(() => seat.move(TARGETS[index]));
const aims = seats.map((seat) => seat.aim());
await until(() => heard.every((own) => awaited.every((kind) => kind in own)));
console.log(JSON.stringify({ heard, aims, bytes: seats.map((seat) => seat.bytesRead()) }));
for (const seat of seats) seat.leave();
clearTimeout(patience);
