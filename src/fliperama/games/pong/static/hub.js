// The game's own page: the ladder, the pictures of the courts, the choices that it remembers.

/** @import { Court } from "./arcade/shots.js" */

import { find } from "#arcade/dom.js";
import { followGamepads } from "#arcade/gamepad-menu.js";
import { paintSky } from "#arcade/horizon.js";
import { bindKeymap } from "#arcade/keymap-panel.js";
import { loadSetting, saveSetting } from "#arcade/settings.js";
import { Surface } from "#arcade/surface.js";
import { drawObstacles, drawPowerUp, FLOORS } from "./arcade/art.js";
import { keymap } from "./controls.js";
import { HEIGHT, LINES, WIDTH } from "./motion.js";

/** @type {Record<string, Court>} */
const courts = JSON.parse(find("#courts", HTMLScriptElement).text);
const ladder = find("#ladder", HTMLFormElement);

/** @param {Surface} surface */
function drawPicture({ canvas, pen, palette, plain }) {
  const { court: id = "", power, hasPowerUps } = canvas.dataset;
  pen.reset();
  if (power) {
    pen.setTransform(
      canvas.width / 28,
      0,
      0,
      canvas.width / 28,
      canvas.width / 2,
      canvas.width / 2,
    );
    return drawPowerUp(pen, palette, power);
  }
  if (!plain && !FLOORS[id]) paintSky(pen, canvas.width, canvas.height, palette);
  pen.scale(canvas.width / WIDTH, canvas.height / HEIGHT);
  if (!plain) FLOORS[id]?.(pen, palette);
  drawObstacles(pen, palette, { court: courts[id], tick: 0, mouth: courts[id].mouth || HEIGHT });
  for (const [end, colour] of [palette.cyan, palette.magenta].entries()) {
    pen.fillStyle = colour;
    pen.fillRect(LINES[end] - 1_200, 17_000 + 8_000 * end, 2_400, 12_000);
  }
  if (hasPowerUps === undefined) return;
  pen.transform(420, 0, 0, 420, 27_000, 30_000);
  drawPowerUp(pen, palette, "battery");
}

function showRival() {
  const chosen = new FormData(ladder).get("rival");
  for (const card of ladder.querySelectorAll("[data-rival]")) {
    card.toggleAttribute("hidden", card.getAttribute("data-rival") !== chosen);
  }
}

/** @param {number} step */
function moveOnLadder(step) {
  const open = [...ladder.querySelectorAll("input")].filter(
    (i) => i.name === "rival" && !i.disabled,
  );
  const next = open[open.findIndex(({ checked }) => checked) + step];
  next?.click();
  next?.focus();
}

for (const canvas of document.querySelectorAll("canvas")) {
  const surface = new Surface(canvas);
  const refresh = () => surface.fit() && drawPicture(surface);
  new ResizeObserver(refresh).observe(canvas);
  new MutationObserver(refresh).observe(document.documentElement, { attributes: true });
}
// The home page's Play button reads the same settings.
for (const group of document.querySelectorAll("[data-setting]")) {
  const setting = group.getAttribute("data-setting") ?? "";
  for (const radio of group.querySelectorAll("input")) {
    if (radio.value === loadSetting(setting, "")) radio.checked = true;
    radio.onchange = () => saveSetting(setting, radio.value);
  }
}
ladder.onchange = showRival;
addEventListener("pageshow", showRival);
followGamepads({
  left: () => moveOnLadder(-1),
  right: () => moveOnLadder(1),
  accept: () => find(".big", HTMLButtonElement, ladder).click(),
});
if (location.hash === "#settings") find("#settings", HTMLDetailsElement).open = true;
bindKeymap(keymap);
