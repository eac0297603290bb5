// The viewer's part of a tournament page: highlights their name, counts down their call, and opens
// their match.

import { find, setText } from "../dom.js";
import { enterMatch } from "../match/enter.js";

const live = find("#live", HTMLElement);
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
/** How far the server's clock is ahead of this device's, which may be wrong. */
const clockOffsetMs =
  Date.parse(live.dataset.now ?? "") - (Date.now() - performance.now() + navigation.responseStart);
const here = new URL(location.href);
const title = document.title;
let hasPressedReady = here.searchParams.has("ready");
// Do not open a match that was already running at page load, or Back would lead into it again.
let knownMatch = hasPressedReady ? "" : matchOf(document.getElementById("call"));
let wasCalled = false;

here.searchParams.delete("ready");
history.replaceState(history.state, "", here);

/** @param {HTMLElement | null} call */
function matchOf(call) {
  return call?.dataset.match ?? "";
}

function updateCall() {
  const call = document.getElementById("call");
  const match = matchOf(call);
  // At a party, the match belongs to the browser that started it.
  const isPlayedHere = hasPressedReady || call?.hasAttribute("data-is-own");
  if (match && match !== knownMatch && isPlayedHere) {
    knownMatch = match;
    hasPressedReady = false;
    enterMatch(match);
  }
  const isCalled = document.getElementById("ready") !== null;
  if (isCalled !== wasCalled) document.title = isCalled ? `\u25b6 ${title}` : title;
  wasCalled = isCalled;
  countDown();
}

function countDown() {
  const clock = document.getElementById("countdown");
  if (!clock) return;
  const leftMs = Date.parse(clock.dataset.deadline ?? "") - Date.now() - clockOffsetMs;
  const left = Math.max(0, Math.ceil(leftMs / 1000));
  setText(clock, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
}

function highlightOwnName() {
  const own = live.querySelector("[data-own-entrant]")?.getAttribute("data-own-entrant");
  for (const name of own ? live.querySelectorAll(`[data-entrant="${own}"]`) : []) {
    name.classList.add("own");
  }
}

for (const update of [updateCall, highlightOwnName]) {
  live.addEventListener("live:rendered", update);
  update();
}
live.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("#ready")) hasPressedReady = true;
});
setInterval(countDown, 250);
