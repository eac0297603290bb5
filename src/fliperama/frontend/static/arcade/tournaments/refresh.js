// Keeps `#live` current. A whole room has the page open, so each copy waits its turn to fetch.

import { throttled } from "../chat/throttle.js";
import { find } from "../dom.js";
import { morphChildren } from "./morph.js";

const GAP_MS = 1500;
const SPREAD_MS = 1000;
const URGENT_GAP_MS = 300;
const RETRY_MS = 3000;

export const live = find("#live", HTMLElement);

const ask = throttled(async () => {
  const headers = { "HX-Request": "true" };
  const response = await fetch(live.dataset.source ?? "", { headers }).catch(() => null);
  if (response?.headers.has("HX-Refresh")) return location.reload();
  if (!response || response.status >= 500) return ask(() => RETRY_MS, SPREAD_MS);
  if (!response.ok) return;
  const fresh = document.createElement("template");
  fresh.innerHTML = await response.text();
  morphChildren(live, fresh.content);
  // This is what the rest of the page listens for after any part of it is replaced.
  live.dispatchEvent(new CustomEvent("htmx:afterSettle", { bubbles: true, detail: { elt: live } }));
});

function refresh() {
  // Whoever is called has a clock running. For the rest, a slow server means a longer wait.
  if (document.getElementById("call")) ask(() => URGENT_GAP_MS);
  else ask((tookMs) => Math.max(GAP_MS, 5 * tookMs), SPREAD_MS);
}

/** Now, and after each refresh. @param {() => void} act */
export function whenShown(act) {
  live.addEventListener("htmx:afterSettle", act);
  act();
}

for (const update of ["TournamentChanged", "TournamentsChanged", "Subscribed"]) {
  document.body.addEventListener(`live:${update}`, refresh);
}
document.addEventListener("acted", () => ask(() => 0));
