// The replay page: plays a finished match at any speed, from any moment.

/** @import { Game } from "./game.js" */

import { Speaker } from "../audio.js";
import { find, minutes, setText } from "../dom.js";
import { Surface } from "../surface.js";
import { bindMute } from "./mute.js";
import { ReplayPlayer } from "./replay-player.js";

const MAX_FRAME_MS = 250;

/** @type {{ module: string, replayUrl: string, names: string[] }} */
const config = JSON.parse(find("#replay-config", HTMLScriptElement).text);
/** @type {[{ default: Game<unknown> }, import("./replay-player.js").Replay]} */
const [{ default: game }, replay] = await Promise.all([
  import(config.module),
  fetch(config.replayUrl).then((response) => response.json()),
]);

const reel = new ReplayPlayer(game, replay);
const speaker = new Speaker();
const scene = game.createScene({
  surface: new Surface(find("canvas", HTMLCanvasElement)),
  seats: [],
  speaker,
  hud: {
    root: find("#hud", HTMLElement),
    names: config.names,
    announce: (text) => setText(find("#announcer", HTMLElement), text),
  },
});
const hold = find("#hold", HTMLButtonElement);
const position = find("#position", HTMLInputElement);
const speed = find("#speed", HTMLSelectElement);
const clock = find("#clock", HTMLElement);
const link = find("#link", HTMLInputElement);
let [isHeld, hasMusic, lastMs] = [false, false, performance.now()];

/** @param {boolean} held */
function setHeld(held) {
  if (!held && reel.ms >= reel.lengthMs) reel.seek(0);
  isHeld = held;
  hold.setAttribute("aria-pressed", String(held));
  cueMusic();
}

/** A song is heard only at its own speed, where it also keeps the time. */
function cueMusic() {
  hasMusic = !isHeld && speed.value === "1" && scene.timekeeper !== undefined;
  if (hasMusic) scene.timekeeper?.start(reel.ms);
  else scene.timekeeper?.stop();
}

/** @param {number} ms */
function seek(ms) {
  reel.seek(Math.max(0, Math.min(ms, reel.lengthMs)));
  cueMusic();
}

function seekToHash() {
  seek(1000 * (Number(location.hash.slice(1)) || 0));
}

function drawFrame() {
  const nowMs = performance.now();
  const elapsedMs = isHeld ? 0 : Math.min(nowMs - lastMs, MAX_FRAME_MS) * Number(speed.value);
  const dueMs = (hasMusic ? scene.timekeeper?.at(nowMs) : null) ?? reel.ms + elapsedMs;
  scene.draw(reel.playTo(Math.max(reel.ms, dueMs)), elapsedMs);
  if (!isHeld && reel.ms > reel.lengthMs + game.endingMs) setHeld(true);
  const shownMs = Math.min(reel.ms, reel.lengthMs);
  position.valueAsNumber = Math.ceil(shownMs / 1000);
  position.setAttribute("aria-valuetext", minutes(shownMs));
  setText(clock, `${minutes(shownMs)} / ${minutes(reel.lengthMs)}`);
  lastMs = nowMs;
  requestAnimationFrame(drawFrame);
}

position.max = String(Math.ceil(reel.lengthMs / 1000));
position.oninput = () => seek(1000 * position.valueAsNumber);
position.onchange = () => history.replaceState(null, "", `#${Math.floor(reel.ms / 1000)}`);
speed.onchange = cueMusic;
hold.onclick = () => setHeld(!isHeld);
bindMute(speaker);
find("#menu", HTMLElement).addEventListener("beforetoggle", () => {
  const seconds = reel.ms < reel.lengthMs ? Math.floor(reel.ms / 1000) : 0;
  link.value = link.defaultValue + (seconds ? `#${seconds}` : "");
});
addEventListener("hashchange", seekToHash);
document.getElementById("focus")?.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) reel.focus = target.selectedIndex;
});
document.addEventListener("visibilitychange", () => document.hidden && setHeld(true));
seekToHash();
requestAnimationFrame(drawFrame);
