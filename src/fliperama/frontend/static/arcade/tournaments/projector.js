// The projector page shows one live match until it ends, then the next. Nobody scrolls it, so
// whatever does not fit is shown a screenful at a time.

import { find } from "../dom.js";

const RESULT_MS = 4000;
const SCREENFUL_MS = 7000;
const MIN_ZOOM = 0.8;
const MAX_ZOOM = 1.6;

const live = find("#live", HTMLElement);
const stage = document.getElementById("stage");
let showing = "";
let resultTimer = 0;

function liveMatches() {
  return (find("#marquee", HTMLElement).dataset.matches ?? "").split(" ");
}

function followMatches() {
  if (!showing) showNextMatch();
  if (!showing || resultTimer || liveMatches().includes(showing)) return;
  resultTimer = window.setTimeout(showNextMatch, RESULT_MS);
}

function showNextMatch() {
  if (!stage) return;
  resultTimer = 0;
  [showing] = liveMatches();
  const frame = document.createElement("iframe");
  frame.title = stage.dataset.title ?? "";
  frame.allow = "autoplay";
  frame.src = `/m/${showing}/?projector=1`;
  stage.replaceChildren(...(showing ? [frame] : []));
  stage.hidden = !showing;
  fitBracket();
}

function fitBracket() {
  const bracket = document.getElementById("bracket");
  if (!bracket?.offsetWidth) return;
  const overview = find("#overview", HTMLElement);
  const { scrollTop } = overview;
  bracket.style.setProperty("--fit", "1");
  bracket.style.width = "max-content";
  const across = overview.clientWidth / bracket.offsetWidth;
  const down = overview.clientHeight / bracket.offsetHeight;
  const zoom = Math.min(MAX_ZOOM, across, Math.max(down, MIN_ZOOM));
  bracket.style.setProperty("--fit", String(0.98 * zoom));
  bracket.style.width = "";
  overview.scrollTop = scrollTop;
}

function turnPages() {
  for (const box of live.querySelectorAll("[data-pages]")) {
    const isAtEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
    box.scrollTo({ top: isAtEnd ? 0 : box.scrollTop + 0.85 * box.clientHeight });
  }
}

for (const update of [followMatches, fitBracket]) {
  live.addEventListener("live:rendered", update);
  update();
}
addEventListener("resize", fitBracket);
setInterval(turnPages, SCREENFUL_MS);
