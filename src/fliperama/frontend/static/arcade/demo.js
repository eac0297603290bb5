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
  const [loaded] = game.rules.advance(
    first,
    replay.inputs,
    replay.setup.delaysMs.map(() => 0),
  );
  let [state, time, lastMs] = [loaded, 0, 0];

  /** @param {number} nowMs */
  function drawFrame(nowMs) {
    const elapsedMs = hold.checked ? 0 : Math.min(nowMs - lastMs, LONGEST_FRAME_MS);
    lastMs = nowMs;
    if (game.rules.ranks(state)) [state, time] = [loaded, 0];
    const fresh = time === 0;
    time += (elapsedMs * game.unitsPerSecond) / 1000;
    const frontiers = replay.setup.delaysMs.map(() => Math.floor(time));
    const [next, decided] = game.rules.advance(state, [], frontiers);
    state = next;
    const frame = { time, fresh, confirmed: state, predicted: state, decided, foreseen: [] };
    scene.draw({ ...frame, lateness: 0, playing: true }, elapsedMs);
    requestAnimationFrame(drawFrame);
  }
  requestAnimationFrame(drawFrame);
}

for (const cabinet of document.querySelectorAll("[data-replay]")) {
  if (cabinet instanceof HTMLElement) showDemo(cabinet);
}
