// Plays each game's demo on the home page.

/** @import { Game } from "./match/game.js" */
/** @import { Replay } from "./match/replay-player.js" */

import { find } from "./dom.js";
import { ReplayPlayer } from "./match/replay-player.js";
import { Surface } from "./surface.js";

const MAX_FRAME_MS = 100;

/** @param {HTMLElement} cabinet */
async function showDemo(cabinet) {
  const { module = "", replay: replayUrl = "" } = cabinet.dataset;
  /** @type {[{ default: Game<any> }, Replay]} */
  const [{ default: game }, replay] = await Promise.all([
    import(module),
    fetch(replayUrl).then((response) => response.json()),
  ]);
  const surface = new Surface(find("canvas", HTMLCanvasElement, cabinet));
  const scene = game.createScene({ surface, seats: [], speaker: null });
  const hold = find("input[type=checkbox]", HTMLInputElement, cabinet);
  hold.checked = surface.calm;

  const reel = new ReplayPlayer(game, replay);
  let [lastMs, isInView] = [0, true];
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1)?.isIntersecting ?? true;
  }).observe(cabinet);

  /** @param {number} elapsedMs */
  function play(elapsedMs) {
    scene.draw(reel.playTo(reel.ms + elapsedMs), elapsedMs);
    if (reel.ms > reel.lengthMs + game.endingMs) reel.seek(0);
  }

  /** @param {number} nowMs */
  function drawFrame(nowMs) {
    if (isInView) play(hold.checked ? 0 : Math.min(nowMs - lastMs, MAX_FRAME_MS));
    lastMs = nowMs;
    requestAnimationFrame(drawFrame);
  }
  requestAnimationFrame(drawFrame);
}

for (const cabinet of document.querySelectorAll("[data-replay]")) {
  if (cabinet instanceof HTMLElement) showDemo(cabinet);
}
