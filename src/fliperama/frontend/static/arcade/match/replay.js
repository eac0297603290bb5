// The replay page: plays a finished match at any speed, from any moment.

import { Speaker } from "../audio.js";
import { find, minutes, setText } from "../dom.js";
import { runFrames } from "../frame-budget.js";
import { RecordingPlayer } from "../raid/recording.js";
import { Surface } from "../surface.js";
import { bindMute } from "./mute.js";
import { ReplayPlayer } from "./replay-player.js";

const MAX_FRAME_MS = 250;

/** @type {{ module: string, replayUrl: string, names: string[] }} */
const config = JSON.parse(find("#replay-config", HTMLScriptElement).text);
const [{ default: game }, replay] = await Promise.all([
  import(config.module),
  fetch(config.replayUrl).then((response) => response.json()),
]);

// A raid's module is its screen, which is shown what the screens were sent.
const player = replay.frames ? new RecordingPlayer(replay) : new ReplayPlayer(game, replay);
const speaker = new Speaker();
const surface = new Surface(find("canvas", HTMLCanvasElement));
const scene = game.createScene({
  surface,
  seats: [],
  speaker,
  hud: {
    root: find("#hud", HTMLElement),
    names: config.names,
    announce: (/** @type {string} */ text) => setText(find("#announcer", HTMLElement), text),
  },
});
const pause = find("#hold", HTMLButtonElement);
const position = find("#position", HTMLInputElement);
const speed = find("#speed", HTMLSelectElement);
const clock = find("#clock", HTMLElement);
const link = find("#link", HTMLInputElement);
let [isPaused, hasMusic, lastMs] = [false, false, performance.now()];

/** @param {boolean} paused */
function setPaused(paused) {
  if (!paused && player.ms >= player.lengthMs) player.seek(0);
  isPaused = paused;
  pause.setAttribute("aria-pressed", String(paused));
  cueMusic();
}

/** A song is heard only at its own speed, where it also keeps the time. */
function cueMusic() {
  hasMusic = !isPaused && speed.value === "1" && scene.timekeeper !== undefined;
  if (hasMusic) scene.timekeeper?.start(player.ms);
  else scene.timekeeper?.stop();
}

/** @param {number} ms */
function seek(ms) {
  player.seek(Math.max(0, Math.min(ms, player.lengthMs)));
  cueMusic();
}

/** `#42` starts at that second, and `#42x0.5` at half speed too. */
function seekToHash() {
  const [seconds, rate] = location.hash.slice(1).split("x");
  if ([...speed.options].some(({ value }) => value === rate)) speed.value = rate;
  seek(1000 * (Number(seconds) || 0));
}

/** @param {number} nowMs */
function drawFrame(nowMs) {
  const elapsedMs = isPaused ? 0 : Math.min(nowMs - lastMs, MAX_FRAME_MS) * Number(speed.value);
  const dueMs = (hasMusic ? scene.timekeeper?.at(nowMs) : null) ?? player.ms + elapsedMs;
  scene.draw(player.playTo(Math.max(player.ms, dueMs)), elapsedMs);
  if (!isPaused && player.ms > player.lengthMs + game.endingMs) setPaused(true);
  const shownMs = Math.min(player.ms, player.lengthMs);
  const seconds = Math.ceil(shownMs / 1000);
  if (position.valueAsNumber !== seconds) position.valueAsNumber = seconds;
  const text = minutes(shownMs);
  if (position.getAttribute("aria-valuetext") !== text)
    position.setAttribute("aria-valuetext", text);
  setText(clock, `${text} / ${minutes(player.lengthMs)}`);
  lastMs = nowMs;
}

position.max = String(Math.ceil(player.lengthMs / 1000));
position.oninput = () => seek(1000 * position.valueAsNumber);
position.onchange = () => history.replaceState(null, "", `#${Math.floor(player.ms / 1000)}`);
speed.onchange = cueMusic;
pause.onclick = () => setPaused(!isPaused);
bindMute(speaker);
find("#menu", HTMLElement).addEventListener("beforetoggle", () => {
  const seconds = player.ms < player.lengthMs ? Math.floor(player.ms / 1000) : 0;
  link.value = link.defaultValue + (seconds ? `#${seconds}` : "");
});
addEventListener("hashchange", seekToHash);
document.getElementById("focus")?.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) player.focus = target.selectedIndex;
});
document.addEventListener("visibilitychange", () => document.hidden && setPaused(true));
seekToHash();
runFrames(surface.budget, drawFrame);
