// Paints a song's cover: its boss, or for an upload a pattern that its title and artist decide.

/** @import { Palette } from "#arcade/surface.js" */
/** @import { Song } from "./catalogue.js" */

import { BACKDROPS, BOSSES } from "../art/cast.js";
import { scatter, TURN } from "../art/motion.js";

const STILL = { beat: 0.5, hurt: 0, attack: 0, defeated: 0, rage: 0, calm: true };
const BARS = 9;

/** @type {(canvas: HTMLCanvasElement, song: Song, palette: Palette) => void} */
export function paintCover(canvas, { boss, words }, palette) {
  const [pen, size] = [canvas.getContext("2d"), canvas.width];
  if (!pen) return;
  pen.reset?.();
  if (boss === null) return paintPattern(pen, size, seedOf(words), palette);
  BACKDROPS[boss].paint(pen, size, size, palette);
  pen.setTransform(size / 1000, 0, 0, size / 1000, size / 2, 0.56 * size);
  BOSSES[boss](pen, STILL, palette);
  pen.resetTransform();
}

/** @type {(pen: CanvasRenderingContext2D, size: number, seed: number, palette: Palette) => void} */
function paintPattern(pen, size, seed, { night }) {
  /** @param {number} n */
  const random = (n) => scatter(seed + n / 7);
  const hue = 360 * random(0);
  const sky = pen.createLinearGradient(0, 0, 0, size);
  sky.addColorStop(0, `hsl(${hue} 70% 14%)`);
  sky.addColorStop(1, `hsl(${hue + 50} 85% 45%)`);
  pen.fillStyle = sky;
  pen.fillRect(0, 0, size, size);

  const corners = [3, 4, 6, 40][Math.floor(4 * random(1))];
  const [x, y, radius] = [0.35 + 0.3 * random(2), 0.42, 0.22 + 0.12 * random(3)];
  pen.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = TURN * (corner / corners - 0.25);
    pen.lineTo(size * (x + radius * Math.cos(angle)), size * (y + radius * Math.sin(angle)));
  }
  pen.fillStyle = `hsl(${hue + 140 + 80 * random(4)} 100% 66%)`;
  pen.fill();

  pen.fillStyle = night;
  for (let bar = 0; bar < BARS; bar++) {
    const height = size * (0.12 + 0.38 * random(5 + bar) ** 2);
    pen.fillRect((bar * size) / BARS, size - height, (0.86 * size) / BARS, height);
  }
}

/** @param {string} text */
function seedOf(text) {
  return [...text].reduce((seed, letter) => (31 * seed + (letter.codePointAt(0) ?? 0)) % 9973, 7);
}
