// Counts down the page's timers by the server's clock, which `#live` gives in `data-now`.
//
// A timer has `role="timer"` and `data-deadline`. With `data-paused-at` it stands still.

import { find, minutes, setText } from "../dom.js";

const live = find("#live", HTMLElement);
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
/** How far the server's clock is ahead of this device's, which may be wrong. */
const offsetMs =
  Date.parse(live.dataset.now ?? "") - (Date.now() - performance.now() + navigation.responseStart);

/** @param {HTMLElement} timer */
export function secondsLeft({ dataset: { deadline = "", pausedAt } }) {
  const nowMs = pausedAt ? Date.parse(pausedAt) : Date.now() + offsetMs;
  return Math.max(0, Math.ceil((Date.parse(deadline) - nowMs) / 1000));
}

function countDown() {
  for (const timer of live.querySelectorAll("[data-deadline]")) {
    if (timer instanceof HTMLElement) setText(timer, minutes(1000 * secondsLeft(timer)));
  }
}

live.addEventListener("live:rendered", countDown);
setInterval(countDown, 250);
countDown();
