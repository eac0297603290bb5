// Writes in the display typeface, with a dark edge that keeps it legible over anything.
// At the lowest detail all text lies on a plain dark ground, and does without the edge.

/** @import { Surface } from "#arcade/surface.js" */

/**
 * Choosing a font is slow, so the pen keeps this one. Call it again when the canvas is resized.
 * @param {Surface} surface
 */
export function setUpLettering({ pen, font }) {
  pen.font = `100px ${font}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
}

/**
 * @param {Surface} surface
 * @param {string} text
 * @param {{ x: number, y: number, size: number, colour: string, alpha?: number, maxWidth?: number }} how
 *   `maxWidth` is the width that the text is shrunk to fit.
 */
export function write({ pen, palette, detail }, text, { x, y, size, colour, alpha = 1, maxWidth }) {
  if (alpha <= 0) return;
  pen.save();
  const zoom = Math.min(size / 100, maxWidth ? maxWidth / pen.measureText(text).width : Infinity);
  pen.transform(zoom, 0, 0, zoom, x, y);
  if (alpha < 1) pen.globalAlpha *= alpha;
  if (detail.level > 0) {
    pen.lineWidth = 22;
    pen.strokeStyle = palette.night;
    pen.strokeText(text, 0, 0);
  }
  pen.fillStyle = colour;
  pen.fillText(text, 0, 0);
  pen.restore();
}
