// What the backdrops share: the horizon, stars, haze and dark corners.

import { scatter, TURN } from "./motion.js";

/** @import { Palette } from "#arcade/surface.js" */

/**
 * A backdrop's measures in pixels. A tall screen shows only its top third, so the horizon rises.
 * @param {number} width
 * @param {number} height
 */
export function frame(width, height) {
  const tall = height > width;
  const horizon = Math.round(height * (tall ? 0.25 : 0.6));
  const unit = Math.max(1, Math.min(horizon, width * 0.55));
  return {
    width,
    height,
    tall,
    horizon,
    unit,
    depth: height - horizon,
    hair: Math.max(1, unit / 380),
  };
}

/** @typedef {ReturnType<typeof frame>} Frame */
/** @typedef {(pen: CanvasRenderingContext2D, view: Frame, palette: Palette) => void} Layer */

/** @type {Layer} */
export function paintStars(pen, { width, horizon, hair }, { ink }) {
  pen.save();
  pen.fillStyle = ink;
  for (let star = 0; star < 170; star++) {
    const low = scatter(star + 0.3);
    pen.globalAlpha = 0.6 * (1 - low) * scatter(star + 0.6);
    pen.beginPath();
    pen.arc(scatter(star) * width, low * horizon, hair * (0.4 + scatter(star + 0.9) ** 4), 0, TURN);
    pen.fill();
  }
  pen.restore();
}

/**
 * An oval of light.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} oval Its centre and its two radii.
 * @param {string} colour As `#rrggbbaa`.
 */
export function paintHaze(pen, [x, y, across, down], colour) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
  light.addColorStop(0, colour);
  light.addColorStop(1, `${colour.slice(0, 7)}00`);
  pen.save();
  pen.transform(across, 0, 0, down, x, y);
  pen.fillStyle = light;
  pen.fillRect(-1, -1, 2, 2);
  pen.restore();
}

/** @type {Layer} */
export function paintVignette(pen, { width, height }, { night }) {
  const dark = pen.createRadialGradient(0, 0, 0.6, 0, 0, 1.5);
  dark.addColorStop(0, `${night}00`);
  dark.addColorStop(1, `${night}bb`);
  pen.save();
  pen.transform(width / 2, 0, 0, height / 2, width / 2, height / 2);
  pen.fillStyle = dark;
  pen.fillRect(-1, -1, 2, 2);
  pen.restore();
}
