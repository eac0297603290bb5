// The game's own page: each stage's boss dances on its card, and the settings work.

import { Speaker } from "#arcade/audio.js";
import { prerender, Surface } from "#arcade/surface.js";
import { BACKDROPS, BOSSES, NO_BACKDROP } from "./art/cast.js";
import { bindSettingsPanel } from "./settings-panel.js";

const BEAT_MS = 560;
const DANCE_MS = 4500;

/** @param {HTMLCanvasElement} canvas */
function showBoss(canvas) {
  const surface = new Surface(canvas);
  const { pen, palette } = surface;
  const number = Number(canvas.dataset.boss);
  let still = canvas;

  /** @param {number} nowMs */
  function draw(nowMs) {
    if (surface.fit()) {
      const scenery = surface.plain ? NO_BACKDROP : BACKDROPS[number];
      still = prerender(canvas.width, canvas.height, (backdrop) => {
        scenery.paint(backdrop, canvas.width, canvas.height, palette);
      });
    }
    const isAwake = nowMs < DANCE_MS || canvas.parentElement?.matches(":hover, :focus-within");
    const beat = isAwake && !surface.calm ? nowMs / BEAT_MS : 0.5;
    const scale = canvas.height / 1080;
    pen.resetTransform();
    pen.drawImage(still, 0, 0);
    pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
    BOSSES[number](pen, { beat, hurt: 0, attack: 0, defeated: 0, rage: 0, calm: false }, palette);
    requestAnimationFrame(draw);
  }
  requestAnimationFrame(draw);
}

for (const canvas of document.querySelectorAll("canvas")) showBoss(canvas);
bindSettingsPanel(new Speaker());
