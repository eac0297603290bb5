// The uploader's form: nudges the offset, halves or doubles the tempo, or takes it from taps.

/** @import { Note } from "./note.js" */

/** @import { PreviewPlayer } from "./preview-player.js" */

import { find, onTap, setText } from "../dom.js";
import { gettext } from "../i18n.js";
import { fitTempo, MIN_TAPS, scaleBeats } from "./grid.js";

const [MIN_BPM, MAX_BPM] = [30, 400];
const MAX_TAPS = 200;
const [MIN_GAP_MS, MAX_GAP_MS] = [60_000 / MAX_BPM, 4000];

/**
 * @typedef {object} Markers
 * @property {number[]} beatsMs
 * @property {Note[]} notes Empty until the song is charted at the new tempo.
 */

/**
 * @param {HTMLFormElement} form
 * @param {Markers & { lengthMs: number }} saved
 * @param {{ player: PreviewPlayer, play: () => void, show: (markers: Markers) => void }} preview
 */
export function bindTimingForm(form, saved, { player, play, show }) {
  const offset = find("#offset", HTMLInputElement, form);
  const advice = find("#advice", HTMLElement, form);
  const usualAdvice = advice.textContent ?? "";
  const numbers = new Intl.NumberFormat(document.documentElement.lang, {
    maximumFractionDigits: 1,
  });
  let factor = 1;
  /** @type {number[]} */
  let taps = [];

  function update() {
    const tapped = taps.length >= MIN_TAPS ? fitTempo(taps) : null;
    const bpm = tapped ? 60_000 / tapped.beatMs : Number(form.dataset.bpm) * factor;
    const byMs = Number(offset.value) - (tapped ? 0 : Number(offset.defaultValue));
    const beatsMs = tapped
      ? steadyBeats(tapped, saved.lengthMs)
      : scaleBeats(saved.beatsMs, factor);
    const isNew = tapped || factor !== 1;
    show({
      beatsMs: taps.length > 0 && !tapped ? [] : beatsMs.map((ms) => ms + byMs),
      notes: isNew ? [] : saved.notes.map(([ms, ...rest]) => [ms + byMs, ...rest]),
    });
    if (form.querySelector("#bpm")) showTempo(bpm, tapped !== null);
    if (taps.length > 0) {
      setText(advice, gettext("Keep tapping on the beat, 8 times or more. Then save."));
    } else {
      setText(advice, isNew ? gettext("Save to chart the song again at this tempo.") : usualAdvice);
    }
  }

  /** @type {(bpm: number, isTapped: boolean) => void} */
  function showTempo(bpm, isTapped) {
    setText(find("#bpm", HTMLElement, form), `${numbers.format(bpm)} BPM`);
    find("[name=bpm]", HTMLInputElement, form).value = factor === 1 ? "" : String(bpm);
    find("[name=taps_ms]", HTMLInputElement, form).value = isTapped ? taps.join(" ") : "";
    for (const button of form.querySelectorAll("[data-factor]")) {
      const next = Number(form.dataset.bpm) * factor * Number(button.getAttribute("data-factor"));
      button.toggleAttribute("disabled", next < MIN_BPM || next > MAX_BPM);
    }
  }

  /** The first tap starts the song. @param {number} pageMs */
  function tap(pageMs) {
    if (!player.isPlaying) {
      setText(advice, gettext("Tap this button, or the space bar, on each beat."));
      return play();
    }
    const ms = Math.round(player.at(pageMs));
    const gap = ms - (taps.at(-1) ?? -Infinity);
    if (gap >= 0 && gap < MIN_GAP_MS) return;
    taps = gap > 0 && gap < MAX_GAP_MS ? [...taps, ms].slice(-MAX_TAPS) : [ms];
    factor = 1;
    update();
  }

  form.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const { nudge, factor: times } = target.dataset;
    if (nudge) offset.stepUp(Number(nudge));
    if (times) [factor, taps] = [factor * Number(times), []];
    if (nudge || times) update();
  });
  form.addEventListener("reset", () => {
    [factor, taps] = [1, []];
    setTimeout(update); // The fields get their old values after this event.
  });
  offset.addEventListener("input", update);
  warnIfUnsaved(form);
  const pad = form.querySelector("#tap");
  if (pad instanceof HTMLElement) onTap(pad, tap);
  // The buttons start disabled, or a press before the preview has loaded would be lost.
  for (const button of form.querySelectorAll("button")) button.disabled = false;
  update();
}

/** Asks before the page is left with unsaved changes. @param {HTMLFormElement} form */
function warnIfUnsaved(form) {
  const state = () => JSON.stringify([...new FormData(form)]);
  const saved = state();
  let isSaving = false;
  form.addEventListener("htmx:beforeRequest", () => {
    isSaving = true;
  });
  for (const failure of ["htmx:responseError", "htmx:sendError"]) {
    form.addEventListener(failure, () => {
      isSaving = false;
    });
  }
  addEventListener("beforeunload", (event) => {
    if (!isSaving && state() !== saved) event.preventDefault();
  });
}

/** @type {(grid: { beatMs: number, firstMs: number }, lengthMs: number) => number[]} */
function steadyBeats({ beatMs, firstMs }, lengthMs) {
  return Array.from({ length: lengthMs / beatMs }, (_, beat) => firstMs + beat * beatMs);
}
