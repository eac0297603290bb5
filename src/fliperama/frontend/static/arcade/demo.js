// Plays each game's demo on the home page.

/** @import { Game } from "./match/game.js" */
/** @import { Replay } from "./match/replay-player.js" */

import { find } from "./dom.js";
import { runFrames } from "./frame-budget.js";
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
  const pauseBox = find("input[type=checkbox]", HTMLInputElement, cabinet);
  pauseBox.checked = surface.calm;

  const player = new ReplayPlayer(game, replay);
  let [lastMs, isInView] = [0, true];
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1)?.isIntersecting ?? true;
  }).observe(cabinet);

  /** @param {number} elapsedMs */
  function play(elapsedMs) {
    scene.draw(player.playTo(player.ms + elapsedMs), elapsedMs);
    if (player.ms > player.lengthMs + game.endingMs) player.seek(0);
  }

  /** @param {number} nowMs */
  function drawFrame(nowMs) {
    if (isInView) play(pauseBox.checked ? 0 : Math.min(nowMs - lastMs, MAX_FRAME_MS));
    lastMs = nowMs;
  }
  runFrames(surface.budget, drawFrame);
}

for (const cabinet of document.querySelectorAll("[data-replay]")) {
  if (cabinet instanceof HTMLElement) showDemo(cabinet);
}
