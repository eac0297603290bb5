// The game's own page: the campaign's map, the song select, the hero's looks and the settings.

/** @import { Character } from "./art/cast.js" */

import { Speaker } from "#arcade/audio.js";
import { find } from "#arcade/dom.js";
import { prerender, Surface } from "#arcade/surface.js";
import { BACKDROPS, BOSSES, NO_BACKDROP } from "./art/cast.js";
import { heroIn } from "./looks.js";
import { preferences, setPreference } from "./preferences.js";
import { bindPlayForm } from "./select/play-form.js";
import { bindSettingsPanel } from "./settings-panel.js";

const BEAT_MS = 560;

/**
 * Draws a character, who dances while the pointer or the focus is on it.
 * @type {(canvas: HTMLCanvasElement, character: Character, backdrop?: typeof NO_BACKDROP) => void}
 */
function show(canvas, character, backdrop = NO_BACKDROP) {
  const surface = new Surface(canvas);
  const [{ pen, palette }, owner] = [surface, canvas.parentElement ?? canvas];
  let [still, isDue] = [canvas, false];

  /** @param {number} nowMs */
  function draw(nowMs) {
    if (surface.fit()) {
      still = prerender(canvas.width, canvas.height, (scenery) => {
        (surface.plain ? NO_BACKDROP : backdrop).paint(
          scenery,
          canvas.width,
          canvas.height,
          palette,
        );
      });
    }
    const isAwake = !surface.calm && owner.matches(":hover, :focus-within");
    const [beat, scale] = [isAwake ? nowMs / BEAT_MS : 0.5, canvas.height / 1080];
    pen.resetTransform();
    pen.drawImage(still, 0, 0);
    pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
    character(pen, { beat, hurt: 0, attack: 0, defeated: 0, rage: 0, calm: false }, palette);
    isDue = false;
    if (isAwake) wake();
  }

  function wake() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }
  for (const event of ["pointerenter", "focusin"]) owner.addEventListener(event, wake);
  new ResizeObserver(wake).observe(canvas);
  new MutationObserver(wake).observe(document.documentElement, { attributes: true });
}

for (const canvas of document.querySelectorAll("canvas")) {
  const { boss, look } = canvas.dataset;
  if (boss) show(canvas, BOSSES[Number(boss)], BACKDROPS[Number(boss)]);
  else show(canvas, heroIn(look ?? ""));
}
for (const radio of find("#looks", HTMLElement).querySelectorAll("input")) {
  if (radio.value === preferences.look && !radio.disabled) radio.checked = true;
  radio.onchange = () => setPreference("look", radio.value);
}
if (location.hash === "#settings") find("#settings", HTMLDetailsElement).open = true;
bindSettingsPanel(new Speaker());
bindPlayForm(find("#play", HTMLFormElement));
