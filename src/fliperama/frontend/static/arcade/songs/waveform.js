// Draws the waveform around the playhead, with an overview of the whole song below it.

/** @import { Surface } from "../surface.js" */
/** @import { Markers } from "./timing-form.js" */

const MS_PER_PIXEL = 5;
const PLAYHEAD = 0.25;
/** Where the notes' band and the waveform's band end, as fractions of the height. */
const [LANES_TO, WAVE_TO] = [0.3, 0.84];

export class Waveform {
  #surface;
  #peaks;
  #peakMs;

  /**
   * @param {Surface} surface
   * @param {Uint8Array} peaks
   * @param {number} peaksPerSecond
   */
  constructor(surface, peaks, peaksPerSecond) {
    this.#surface = surface;
    this.#peaks = peaks;
    this.#peakMs = 1000 / peaksPerSecond;
  }

  /** @type {(nowMs: number, markers: Markers) => void} */
  draw(nowMs, { beatsMs, notes }) {
    const { pen, palette, width, height, density, calm } = this.#surface;
    const spanMs = width * MS_PER_PIXEL;
    // With less motion, the playhead moves and the song turns over like a page.
    const leftMs = calm ? nowMs - (nowMs % spanMs) : nowMs - PLAYHEAD * spanMs;
    const xOf = (/** @type {number} */ ms) => (ms - leftMs) / MS_PER_PIXEL;
    const isShown = (/** @type {number} */ ms) => leftMs - 50 < ms && ms < leftMs + spanMs + 50;
    pen.setTransform(density, 0, 0, density, 0, 0);
    pen.clearRect(0, 0, width, height);

    pen.fillStyle = `${palette.magenta}cc`;
    const first = Math.max(0, Math.floor(leftMs / this.#peakMs));
    this.#peaks.subarray(first, first + spanMs / this.#peakMs + 2).forEach((peak, index) => {
      const x = xOf((first + index) * this.#peakMs);
      this.#bar(x, this.#peakMs / MS_PER_PIXEL, peak, [LANES_TO, WAVE_TO - 0.03]);
    });
    pen.fillStyle = palette.cyan;
    for (const ms of beatsMs.filter(isShown)) pen.fillRect(xOf(ms) - 0.5, 0, 1, WAVE_TO * height);
    for (const [ms, lane] of notes.filter(([time]) => isShown(time))) {
      pen.fillStyle = [palette.cyan, palette.amber, palette.magenta][lane];
      pen.beginPath();
      pen.arc(xOf(ms), ((lane + 0.7) * LANES_TO * height) / 3.4, 5, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.fillStyle = palette.ink;
    pen.fillRect(xOf(nowMs) - 1, 0, 2, WAVE_TO * height);
    this.#drawWhole(nowMs);
  }

  /** @param {number} nowMs */
  #drawWhole(nowMs) {
    const { pen, palette, width } = this.#surface;
    const peaksPerPixel = this.#peaks.length / width;
    for (let x = 0; x < width; x += 3) {
      const part = this.#peaks.subarray(x * peaksPerPixel, (x + 3) * peaksPerPixel + 1);
      pen.fillStyle = x * peaksPerPixel * this.#peakMs < nowMs ? palette.amber : `${palette.ink}66`;
      this.#bar(x, 2, part.reduce((sum, peak) => sum + peak, 0) / part.length, [WAVE_TO + 0.02, 1]);
    }
  }

  /** @type {(x: number, wide: number, peak: number, band: number[]) => void} */
  #bar(x, wide, peak, [from, to]) {
    const { pen, height } = this.#surface;
    const tall = Math.max(1, (peak / 255) * (to - from) * height);
    pen.fillRect(x, ((from + to) * height - tall) / 2, wide, tall);
  }
}
