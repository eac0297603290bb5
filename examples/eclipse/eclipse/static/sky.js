// Draws the sun, the passing moon, and a ring where each seat pressed.

/** @import { Surface } from "#arcade/surface.js" */
/** @import { State } from "./rules.js" */

import { drawGridRows, paintSky } from "#arcade/horizon.js";
import { PASS_MS, points, UNPRESSED } from "./rules.js";

/** @type {(surface: Surface, state: State, time: number) => void} */
export function drawSky(surface, { eclipses, presses }, time) {
  surface.fit();
  const { pen, palette, width, height, density } = surface;
  pen.setTransform(density, 0, 0, density, 0, 0);
  paintSky(pen, width, height, palette);
  drawGridRows(pen, { x: 0, y: 0, width, height }, surface.calm ? 0 : time / 1500, palette);

  // From here on, the sun of `paintSky` is at the origin, and its radius is 100.
  const radius = Math.min(width, height) * 0.27;
  pen.translate(width / 2, height * 0.62 - 0.55 * radius);
  pen.scale(radius / 100, radius / 100);
  const moon = Math.max(0, Math.min(eclipses.length - 1, Math.floor(time / PASS_MS)));
  const place = (/** @type {number} */ ms) => ((moon % 2 ? -1 : 1) * (ms - eclipses[moon])) / 4;

  /** @type {(x: number, colour: string) => void} */
  function ring(x, colour) {
    pen.strokeStyle = colour;
    pen.beginPath();
    pen.arc(x, 0, 100, 0, 2 * Math.PI);
    pen.stroke();
  }

  pen.lineWidth = 3;
  ring(0, palette.amber);
  // Later moons vanish on their way in, and show again once it is too late to press.
  const earlyMs = eclipses[moon] - time;
  pen.globalAlpha = earlyMs < -400 || moon === 0 ? 1 : clamp((earlyMs - 110 * moon + 400) / 400);
  ring(place(time), palette.ink);
  pen.fillStyle = `${palette.night}dd`;
  pen.fill();
  pen.globalAlpha = 1;

  pen.font = `34px ${surface.font}`;
  pen.textAlign = "center";
  for (const [seat, colour] of [palette.cyan, palette.magenta].entries()) {
    const press = presses[seat][moon];
    if (press === UNPRESSED || press > time) continue;
    ring(place(press), colour);
    pen.fillStyle = colour;
    pen.fillText(`+${points(press, eclipses[moon])}`, seat ? 90 : -90, 150);
  }
}

/** @param {number} share */
function clamp(share) {
  return Math.max(0, Math.min(1, share));
}
