// The world behind every game: a striped sun over a grid that runs toward the player.

/** @import { Palette } from "./surface.js" */

const HORIZON = 0.62;
const ROWS = 9;

/**
 * Paints the static part of the background. Callers should pre-render it.
 * @type {(pen: CanvasRenderingContext2D, width: number, height: number, palette: Palette) => void}
 */
export function paintSky(pen, width, height, palette) {
  const horizon = height * HORIZON;
  const sky = pen.createLinearGradient(0, 0, 0, height);
  sky.addColorStop(0, palette.night);
  sky.addColorStop(HORIZON, palette.dusk);
  sky.addColorStop(HORIZON, palette.night);
  pen.save();
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, height);
  paintSun(pen, width / 2, horizon, Math.min(width, height) * 0.27, palette);
  pen.strokeStyle = palette.magenta;
  pen.lineWidth = Math.max(1, height / 600);
  pen.globalAlpha = 0.16;
  pen.beginPath();
  for (let column = -16; column <= 16; column++) {
    pen.moveTo(width / 2 + (column * width) / 32, horizon);
    pen.lineTo(width / 2 + (column * width) / 7, height);
  }
  pen.moveTo(0, horizon);
  pen.lineTo(width, horizon);
  pen.stroke();
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{ x: number, y: number, width: number, height: number }} box
 * @param {number} travelled In rows.
 * @param {Palette} palette
 */
export function drawGridRows(pen, { x, y, width, height }, travelled, palette) {
  pen.fillStyle = palette.magenta;
  for (let row = 0; row < ROWS; row++) {
    const nearness = ((row + (travelled % 1)) / ROWS) ** 2.2;
    pen.globalAlpha = 0.08 + 0.14 * nearness;
    const top = y + height * (HORIZON + (1 - HORIZON) * nearness);
    pen.fillRect(x, top, width, Math.max(1, height / 600));
  }
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} horizon
 * @param {number} radius
 * @param {Palette} palette
 */
function paintSun(pen, x, horizon, radius, palette) {
  const top = horizon - 1.55 * radius;
  const fire = pen.createLinearGradient(0, top, 0, horizon);
  fire.addColorStop(0, `${palette.magenta}50`);
  fire.addColorStop(1, `${palette.magenta}ff`);
  pen.save();
  pen.beginPath();
  pen.arc(x, top + radius, radius, 0, 2 * Math.PI);
  pen.clip();
  pen.fillStyle = fire;
  pen.globalAlpha = 0.42;
  pen.fillRect(x - radius, top, 2 * radius, 0.68 * radius);
  for (let stripe = 0; stripe < 6; stripe++) {
    const stripeTop = top + radius * (0.7 + 0.145 * stripe);
    pen.fillRect(x - radius, stripeTop, 2 * radius, radius * (0.115 - 0.014 * stripe));
  }
  pen.restore();
}
