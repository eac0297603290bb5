// Keeps `#live` current. Many people have the page open at once, so fetches are throttled and
// spread.

import { throttled } from "../chat/throttle.js";
import { find } from "../dom.js";
import { morphChildren } from "./morph.js";

const GAP_MS = 1500;
const SPREAD_MS = 1000;
const URGENT_GAP_MS = 300;
const RETRY_MS = 3000;

export const live = find("#live", HTMLElement);

const requestRefresh = throttled(async () => {
  const headers = { "HX-Request": "true" };
  const response = await fetch(live.dataset.source ?? "", { headers }).catch(() => null);
  if (response?.headers.has("HX-Refresh")) return location.reload();
  if (!response || response.status >= 500) return requestRefresh(() => RETRY_MS, SPREAD_MS);
  if (!response.ok) return;
  const fresh = document.createElement("template");
  fresh.innerHTML = await response.text();
  morphChildren(live, fresh.content);
  // This is what the rest of the page listens for after any part of it is replaced.
  live.dispatchEvent(new CustomEvent("htmx:afterSettle", { bubbles: true, detail: { elt: live } }));
});

function refresh() {
  // A called player has a deadline, so refresh quickly. Others wait longer when the server is slow.
  if (document.getElementById("call")) requestRefresh(() => URGENT_GAP_MS);
  else requestRefresh((tookMs) => Math.max(GAP_MS, 5 * tookMs), SPREAD_MS);
}

/** Runs the callback now, and after each refresh. @param {() => void} callback */
export function onRender(callback) {
  live.addEventListener("htmx:afterSettle", callback);
  callback();
}

for (const update of ["TournamentChanged", "TournamentsChanged", "Subscribed"]) {
  document.body.addEventListener(`live:${update}`, refresh);
}
document.addEventListener("acted", () => requestRefresh(() => 0));
