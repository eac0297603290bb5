// Writes in the display typeface, with a dark edge that keeps it legible over anything.

/** @import { Surface } from "#arcade/surface.js" */

/**
 * @param {Surface} surface
 * @param {string} text
 * @param {{ x: number, y: number, size: number, colour: string, alpha?: number, maxWidth?: number }} how
 *   `maxWidth` is the width that the text is shrunk to fit.
 */
export function write({ pen, font, palette }, text, { x, y, size, colour, alpha = 1, maxWidth }) {
  if (alpha <= 0) return;
  pen.save();
  pen.font = `100px ${font}`;
  const zoom = Math.min(size / 100, maxWidth ? maxWidth / pen.measureText(text).width : Infinity);
  pen.translate(x, y);
  pen.scale(zoom, zoom);
  pen.globalAlpha *= Math.min(1, alpha);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 22;
  pen.strokeStyle = palette.night;
  pen.strokeText(text, 0, 0);
  pen.fillStyle = colour;
  pen.fillText(text, 0, 0);
  pen.restore();
}
