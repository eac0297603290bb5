// Binds the controls of `menu.html`, in a match's menu and on the game's own page.

/** @import { Speaker } from "#arcade/audio.js" */

import { find, onTap, setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";
import { bindKeymap } from "#arcade/keymap-panel.js";
import { latenessOf, Metronome, TAPS } from "./calibration.js";
import { keymap, wideKeymap } from "./controls.js";
import { preferences, setPreference } from "./preferences.js";

const SLIDERS = /** @type {const} */ ([
  "calibrationMs",
  "scrollPercent",
  "musicPercent",
  "effectsPercent",
]);

/** @param {Speaker} speaker */
export function bindSettingsPanel(speaker) {
  function refresh() {
    for (const name of SLIDERS) {
      find(`#${name}`, HTMLInputElement).value = String(preferences[name]);
      setText(find(`#${name}-value`, HTMLElement), preferences[name]);
    }
    speaker.music.gain.value = (preferences.musicPercent / 100) ** 2;
    speaker.effects.gain.value = (preferences.effectsPercent / 100) ** 2;
  }

  for (const name of SLIDERS) {
    const slider = find(`#${name}`, HTMLInputElement);
    slider.oninput = () => {
      setPreference(name, slider.valueAsNumber);
      refresh();
    };
  }
  bindCalibration(speaker, find("#calibration-status", HTMLElement), refresh);
  const direction = find("#scrollsUp", HTMLInputElement);
  direction.checked = preferences.scrollsUp;
  direction.onchange = () => setPreference("scrollsUp", direction.checked);
  document.addEventListener("smasher:calibrated", refresh);
  bindKeymap(keymap);
  bindKeymap(wideKeymap, "wide");
  refresh();
}

/** @type {(speaker: Speaker, status: HTMLElement, refresh: () => void) => void} */
function bindCalibration({ context }, status, refresh) {
  const button = find("#calibrate", HTMLButtonElement);
  const idleText = button.textContent ?? "";
  /** @type {Metronome | null} */
  let metronome = null;

  /** @param {string} message */
  function stop(message) {
    metronome?.stop();
    metronome = null;
    setText(button, idleText);
    setText(status, message);
  }

  /** @param {number} pageMs */
  async function press(pageMs) {
    if (!metronome) {
      await context.resume();
      metronome ??= new Metronome(context, () => stop(gettext("Too few taps. Try again.")));
      setText(
        status,
        gettext("Tap this button, or press Space, on each high click: 1, 2, 3, tap."),
      );
    } else metronome.tap(pageMs);
    setText(button, gettext("Tap (%(left)s to go)", { left: TAPS - metronome.tapsMs.length }));
    if (metronome.tapsMs.length < TAPS) return;
    const latenessMs = latenessOf(metronome.tapsMs);
    if (latenessMs === null) return stop(gettext("Those taps were too uneven. Try again."));
    setPreference("calibrationMs", latenessMs);
    refresh();
    stop(gettext("Calibrated to %(ms)s ms.", { ms: preferences.calibrationMs }));
  }

  onTap(button, press);
  button.onblur = () => metronome && stop("");
}
