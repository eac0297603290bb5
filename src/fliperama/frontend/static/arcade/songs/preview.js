// A song's page: plays it over its waveform, with a click on each beat or each note.

import { find, minutes, setText } from "../dom.js";
import { gettext } from "../i18n.js";
import { loadSetting } from "../settings.js";
import { Surface } from "../surface.js";
import { PreviewPlayer } from "./preview-player.js";
import { bindTimingForm } from "./timing-form.js";
import { Waveform } from "./waveform.js";

const panel = find("#preview", HTMLElement);
const canvas = find("canvas", HTMLCanvasElement, panel);
const button = find("#listen", HTMLButtonElement);
const position = find("#position", HTMLInputElement);
const clicks = find("#clicks", HTMLSelectElement);
const status = find("#trouble", HTMLElement);

const saved = await (await fetch(panel.dataset.source ?? "")).json();
const player = new PreviewPlayer(
  saved.audio,
  loadSetting(`${panel.dataset.game}.calibrationMs`, 0),
);
const surface = new Surface(canvas);
const peaks = Uint8Array.from(atob(saved.peaks), (character) => character.charCodeAt(0));
const waveform = new Waveform(surface, peaks, saved.peaksPerSecond);
/** @type {import("./timing-form.js").Markers} */
let markers = saved;
/** @type {{ ms?: number, markers?: unknown }} */
let drawn = {};

async function play() {
  setText(status, gettext("Loading the song…"));
  try {
    await player.play();
    setText(status, "");
  } catch {
    setText(status, gettext("The song did not load, or this browser cannot play its format."));
  }
}

function drawFrame() {
  if (player.at(performance.now()) > saved.lengthMs) {
    player.pause();
    player.seek(0);
  }
  if (player.isPlaying) {
    const times = { beats: markers.beatsMs, notes: markers.notes.map(([ms]) => ms) };
    player.click(Reflect.get(times, clicks.value) ?? []);
  }
  const ms = player.at(performance.now());
  if (surface.fit() || ms !== drawn.ms || markers !== drawn.markers) {
    drawn = { ms, markers };
    waveform.draw(ms, markers);
    position.valueAsNumber = Math.round(ms / 1000);
    position.setAttribute("aria-valuetext", minutes(ms));
    setText(find("#clock", HTMLElement), minutes(ms));
  }
  if (button.ariaPressed !== String(player.isPlaying))
    button.ariaPressed = String(player.isPlaying);
  requestAnimationFrame(drawFrame);
}

position.max = String(Math.floor(saved.lengthMs / 1000));
position.oninput = () => player.seek(1000 * position.valueAsNumber);
canvas.onclick = ({ offsetX, offsetY }) => {
  if (offsetY > 0.8 * canvas.clientHeight)
    player.seek((saved.lengthMs * offsetX) / canvas.clientWidth);
};
button.onclick = () => (player.isPlaying ? player.pause() : play());
button.disabled = false;
document.addEventListener("visibilitychange", () => document.hidden && player.pause());
const form = document.getElementById("correction");
if (form instanceof HTMLFormElement) {
  const show = (/** @type {typeof markers} */ changed) => {
    markers = changed;
  };
  bindTimingForm(form, saved, { player, play, show });
}
player.seek(saved.fromMs);
drawFrame();
