// Plays one night of `night.py`'s.

import { setTimeout as sleep } from "node:timers/promises";
import { Guest } from "../../guests/load/guest.js";
import { plan } from "../../guests/load/plan.js";
import { allHaveJoined, holdEvening, invite, keepOpen } from "../../guests/load/venue.js";
import { Entrant } from "./entrant.js";

/** @type {{ playMs: number, isCutShort: boolean, absences: import("./entrant.js").Absence[] }} */
const { playMs, isCutShort, absences } = /** @type {any} */ (plan);
const LOOK_MS = 250;
/** A GM who still sees Start after this long presses it again, which is a manual step. */
const PRESS_AGAIN_MS = 10_000;
/** The last players' pages need this long to show their results, and everyone's the podium. */
const LAST_UPDATES_MS = 4000;

const [path] = plan.paths;
const guests = Array.from({ length: plan.guests }, (_, number) => new Guest(number, path));
const entrants = guests.map((guest, number) => {
  return new Entrant(
    guest,
    absences.find((absence) => absence.guest === number),
  );
});

async function runNight() {
  const punctual = entrants.filter(({ isLate }) => !isLate).map(({ guest }) => guest);
  const gm = keepOpen("host", `${path}console/`);
  const screen = keepOpen("projector", `${path}screen/`);
  invite(punctual);
  await allHaveJoined(punctual);
  gm.page.note("start", "");
  for (const entrant of entrants) entrant.begin();
  const pressStart = () => gm.page.tag("start") && gm.page.scripts?.press("start");
  pressStart();
  setInterval(pressStart, PRESS_AGAIN_MS);
  if (isCutShort) return sleep(playMs + LAST_UPDATES_MS);
  while (!screen.page.load.events.some(([kind]) => kind === "podium")) await sleep(LOOK_MS);
  await sleep(LAST_UPDATES_MS);
}

await holdEvening(guests, runNight);
