// Plays each game's demo on the home page: a replay, run through the game's own rules and scene.

/** @import { Game, Input, Setup } from "./match/game.js" */

import { find } from "./dom.js";
import { Surface } from "./surface.js";

const LONGEST_FRAME_MS = 100;

/** @param {HTMLElement} cabinet */
async function showDemo(cabinet) {
  const { module = "", replay: replayUrl = "" } = cabinet.dataset;
  /** @type {[{ default: Game<any> }, { setup: Setup, seed: number, inputs: Input[] }]} */
  const [{ default: game }, replay] = await Promise.all([
    import(module),
    fetch(replayUrl).then((response) => response.json()),
  ]);
  const surface = new Surface(find("canvas", HTMLCanvasElement, cabinet));
  const scene = game.createScene({ surface, seats: [], speaker: null });
  const hold = find("input[type=checkbox]", HTMLInputElement, cabinet);
  hold.checked = surface.calm;

  const first = game.rules.start(replay.setup, replay.seed);
  let [state, time, overForMs, lastMs, isInView] = [first, 0, 0, 0, true];
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1)?.isIntersecting ?? true;
  }).observe(cabinet);

  /** @param {number} elapsedMs */
  function play(elapsedMs) {
    const before = time;
    time += (elapsedMs * game.unitsPerSecond) / 1000;
    const inputs = replay.inputs.filter(([, at]) => before <= at && at < time);
    const frontiers = replay.setup.delaysMs.map(() => Math.floor(time));
    const [next, decided] = game.rules.advance(state, inputs, frontiers);
    state = next;
    const frame = { time, confirmed: state, predicted: state, decided, foreseen: [] };
    scene.draw(
      { ...frame, fresh: before === 0, lateness: 0, playing: true, ended: false, focus: 0 },
      elapsedMs,
    );
    overForMs += game.rules.ranks(state) ? elapsedMs : 0;
    if (overForMs > game.endingMs) [state, time, overForMs] = [first, 0, 0];
  }

  /** @param {number} nowMs */
  function drawFrame(nowMs) {
    if (isInView) play(hold.checked ? 0 : Math.min(nowMs - lastMs, LONGEST_FRAME_MS));
    lastMs = nowMs;
    requestAnimationFrame(drawFrame);
  }
  requestAnimationFrame(drawFrame);
}

for (const cabinet of document.querySelectorAll("[data-replay]")) {
  if (cabinet instanceof HTMLElement) showDemo(cabinet);
}
