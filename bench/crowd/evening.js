// Plays one evening of `evening.py`'s.

import { setTimeout as sleep } from "node:timers/promises";
import { Guest } from "../guests/load/guest.js";
import { plan } from "../guests/load/plan.js";
import { allHaveJoined, holdEvening, invite, keepOpen } from "../guests/load/venue.js";

const LAST_UPDATES_MS = 3000;

const guests = Array.from({ length: plan.guests }, (_, number) => {
  return new Guest(number, plan.paths[number % plan.paths.length]);
});

/** Resolves when the tournament is over. A room never is. @param {string} path */
async function host(path) {
  const gm = keepOpen("host", path.startsWith("/t/") ? `${path}?all` : path);
  if (path.startsWith("/r/")) return sleep(plan.lengthMs);
  keepOpen("projector", `${path}projector/`);
  await allHaveJoined(guests.filter((guest) => guest.path === path));
  gm.page.note("start", "");
  while (!gm.page.tag("podium")) {
    if (gm.page.tag("start")) await gm.page.scripts?.press("start");
    await sleep(LAST_UPDATES_MS);
  }
  await sleep(LAST_UPDATES_MS);
}

await holdEvening(guests, () => {
  invite(guests);
  return Promise.all(plan.paths.map(host));
});
