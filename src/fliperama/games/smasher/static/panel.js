// Makes the controls of `menu.html` work, in a match's menu and on the game's own page.

/** @import { Speaker } from "#arcade/audio.js" */

import { find, setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";
import { latenessOf, Metronome, TAPS } from "./calibration.js";
import { prefer, preferences, rebind, resetKeys } from "./preferences.js";

/** The menu's key, and the items'. */
const RESERVED = ["Escape", "Digit1", "Digit2", "Digit3"];
const SLIDERS = /** @type {const} */ ([
  "calibrationMs",
  "scrollPercent",
  "musicPercent",
  "effectsPercent",
]);

/** @param {Speaker} speaker */
export async function bindPanel(speaker) {
  const panel = find("#smasher-settings", HTMLElement);
  const status = find("[role=status]", HTMLElement, panel);
  /** @type {Map<string, string>} */
  let layout = new Map();

  function refresh() {
    for (const name of SLIDERS) {
      find(`#${name}`, HTMLInputElement).value = String(preferences[name]);
      setText(find(`#${name}-value`, HTMLElement), preferences[name]);
    }
    for (const element of document.querySelectorAll("[data-key]")) {
      const [action, slot] = slotOf(element);
      const { code, label } = preferences.keys[action][slot];
      setText(
        element,
        code === "Space" ? gettext("Space") : (layout.get(code) ?? label).toUpperCase(),
      );
    }
    speaker.music.gain.value = (preferences.musicPercent / 100) ** 2;
    speaker.effects.gain.value = (preferences.effectsPercent / 100) ** 2;
  }

  for (const name of SLIDERS) {
    const slider = find(`#${name}`, HTMLInputElement);
    slider.oninput = () => {
      prefer(name, slider.valueAsNumber);
      refresh();
    };
  }
  for (const button of panel.querySelectorAll("button[data-key]")) {
    button.addEventListener("click", () => awaitKey(button, refresh));
  }
  find("#reset-keys", HTMLButtonElement).onclick = () => {
    resetKeys();
    refresh();
  };
  bindCalibration(speaker, status, refresh);
  refresh();
  // Keys are bound by position. Where the browser will say, show what is printed on them.
  const { keyboard } = /** @type {{ keyboard?: { getLayoutMap(): Promise<any> } }} */ (navigator);
  layout = (await keyboard?.getLayoutMap().catch(() => null)) ?? layout;
  refresh();
}

/** @param {Element} element */
function slotOf(element) {
  return (element.getAttribute("data-key") ?? "").split(".").map(Number);
}

/** @type {(button: Element, refresh: () => void) => void} */
function awaitKey(button, refresh) {
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  const done = () => {
    waiting.abort();
    refresh();
  };
  /** @param {KeyboardEvent} event */
  const take = (event) => {
    if (event.code === "Tab") return done();
    event.preventDefault();
    event.stopPropagation();
    const [action, slot] = slotOf(button);
    const arrow = { ArrowLeft: "←", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓" }[event.key];
    if (!RESERVED.includes(event.code))
      rebind(action, slot, { code: event.code, label: arrow ?? event.key });
    done();
  };
  setText(button, gettext("Press a key"));
  addEventListener("keydown", take, options);
  addEventListener("pointerdown", done, options);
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
    prefer("calibrationMs", latenessMs);
    refresh();
    stop(gettext("Calibrated to %(ms)s ms.", { ms: preferences.calibrationMs }));
  }

  button.onpointerdown = (event) => {
    event.preventDefault();
    button.focus();
    press(event.timeStamp);
  };
  button.onkeydown = (event) => {
    if (!event.repeat && ["Space", "Enter"].includes(event.code)) press(event.timeStamp);
  };
  button.onblur = () => metronome && stop("");
}
