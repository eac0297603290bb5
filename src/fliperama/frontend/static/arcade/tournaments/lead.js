// Leads the viewer of a tournament's or a night's page: into each of their matches, and back.

import "./clock.js";
import { find } from "../dom.js";
import { MatchFrame } from "./match-frame.js";

/** How long a match stays after its end, for its last moment and its result. */
const STAY_MS = { usual: 8000, whenCalled: 5000, brief: 1500 };

const live = find("#live", HTMLElement);
const frame = new MatchFrame();
const here = new URL(location.href);
const title = document.title;
/** At a party, the match belongs to the browser that started it. */
let hasPressedReady = here.searchParams.has("ready");
let [opened, isBrief, closingTimer] = ["", false, 0];

here.searchParams.delete("ready");
history.replaceState(history.state, "", here);

/** A hidden page opens nothing, so that an arena soon gives its owner's opponent someone else. */
function follow() {
  const call = document.getElementById("call");
  const match = call?.dataset.match ?? "";
  const isCalled = document.getElementById("ready") !== null;
  const isPlayedHere = hasPressedReady || call?.hasAttribute("data-is-own");
  if (call && match && match !== opened && isPlayedHere && !document.hidden) open(call);
  if (frame.path && frame.path !== match && !closingTimer) {
    const stayMs = isBrief ? STAY_MS.brief : isCalled ? STAY_MS.whenCalled : STAY_MS.usual;
    closingTimer = window.setTimeout(() => frame.close(), stayMs);
  }
  document.title = isCalled || (match && !frame.path) ? `\u25b6 ${title}` : title;
}

/** @param {HTMLElement} call */
function open(call) {
  clearTimeout(closingTimer);
  opened = call.dataset.match ?? "";
  // A raid's call lasts for as long as its result is shown.
  isBrief = "isWarmUp" in call.dataset || "isRaid" in call.dataset;
  [hasPressedReady, closingTimer] = [false, 0];
  frame.open(opened);
}

function highlightOwnName() {
  const own = live.querySelector("[data-own-entrant]")?.getAttribute("data-own-entrant");
  for (const name of own ? live.querySelectorAll(`[data-entrant="${own}"]`) : []) {
    name.classList.add("own");
  }
}

for (const update of [follow, highlightOwnName]) {
  live.addEventListener("live:rendered", update);
  update();
}
document.addEventListener("visibilitychange", follow);
live.addEventListener("click", (event) => {
  const pressed = event.target instanceof Element && event.target.closest("#ready, #to-match");
  if (!pressed) return;
  hasPressedReady = true;
  if (pressed.id === "ready") return;
  event.preventDefault();
  open(find("#call", HTMLElement));
});
