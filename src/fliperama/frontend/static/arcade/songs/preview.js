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
const trouble = find("#trouble", HTMLElement);

const saved = await (await fetch(panel.dataset.source ?? "")).json();
const deck = new PreviewPlayer(saved.audio, loadSetting(`${panel.dataset.game}.calibrationMs`, 0));
const surface = new Surface(canvas);
const peaks = Uint8Array.from(atob(saved.peaks), (character) => character.charCodeAt(0));
const waveform = new Waveform(surface, peaks, saved.peaksPerSecond);
/** @type {import("./timing-form.js").Picture} */
let picture = saved;
/** @type {{ ms?: number, picture?: unknown }} */
let drawn = {};

async function listen() {
  setText(trouble, gettext("Loading the song…"));
  try {
    await deck.play();
    setText(trouble, "");
  } catch {
    setText(trouble, gettext("The song did not load, or this browser cannot play its format."));
  }
}

function drawFrame() {
  if (deck.at(performance.now()) > saved.lengthMs) {
    deck.pause();
    deck.seek(0);
  }
  if (deck.isPlaying) {
    const times = { beats: picture.beatsMs, notes: picture.notes.map(([ms]) => ms) };
    deck.click(Reflect.get(times, clicks.value) ?? []);
  }
  const ms = deck.at(performance.now());
  if (surface.fit() || ms !== drawn.ms || picture !== drawn.picture) {
    drawn = { ms, picture };
    waveform.draw(ms, picture);
    position.valueAsNumber = Math.round(ms / 1000);
    position.setAttribute("aria-valuetext", minutes(ms));
    setText(find("#clock", HTMLElement), minutes(ms));
  }
  if (button.ariaPressed !== String(deck.isPlaying)) button.ariaPressed = String(deck.isPlaying);
  requestAnimationFrame(drawFrame);
}

position.max = String(Math.floor(saved.lengthMs / 1000));
position.oninput = () => deck.seek(1000 * position.valueAsNumber);
canvas.onclick = ({ offsetX, offsetY }) => {
  if (offsetY > 0.8 * canvas.clientHeight)
    deck.seek((saved.lengthMs * offsetX) / canvas.clientWidth);
};
button.onclick = () => (deck.isPlaying ? deck.pause() : listen());
button.disabled = false;
document.addEventListener("visibilitychange", () => document.hidden && deck.pause());
const form = document.getElementById("correction");
if (form instanceof HTMLFormElement) {
  const show = (/** @type {typeof picture} */ changed) => {
    picture = changed;
  };
  bindTimingForm(form, saved, { deck, listen, show });
}
deck.seek(saved.fromMs);
drawFrame();
