// A canvas as sharp as the display and the device's speed allow, and the site's colours.

import { FrameBudget } from "./frame-budget.js";

const MAX_PIXELS = 3840 * 2160;

/** @typedef {Record<"night" | "dusk" | "ink" | "magenta" | "cyan" | "amber", string>} Palette */

export class Surface {
  /** The size in CSS pixels, as of the last `fit`. */
  width = 0;
  height = 0;
  /** Canvas pixels per CSS pixel. */
  density = 1;
  budget = new FrameBudget();
  #box = { width: 0, height: 0 };
  #hasOnlyCoarsened = false;
  #theme = document.documentElement.getAttribute("data-palette");

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = penOf(canvas);
    /** This object is updated in place when the theme changes, and `fit` then returns true. */
    this.palette = paletteOf(canvas);
    this.font = getComputedStyle(canvas).getPropertyValue("--display");
    this.#box = canvas.getBoundingClientRect();
    new ResizeObserver(([entry]) => {
      this.#box = entry.contentRect;
    }).observe(canvas);
  }

  /** Whether the player has asked for less motion. */
  get calm() {
    return document.documentElement.getAttribute("data-motion") === "reduced";
  }

  /** Whether the player has asked for high contrast, in which case games draw no backdrop. */
  get plain() {
    return this.#theme === "contrast";
  }

  /** How much decoration there is time for. It can change between any two frames. */
  get detail() {
    return this.budget.detail;
  }

  /** Follow the size, zoom, detail and palette. Returns whether anything pre-rendered is stale. */
  fit() {
    const [width, height] = [Math.max(1, this.#box.width), Math.max(1, this.#box.height)];
    const sharpest = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
    // Text would be hard to read with less than one pixel for each CSS pixel.
    const density = Math.max(Math.min(1, sharpest), sharpest * this.detail.resolution);
    const theme = document.documentElement.getAttribute("data-palette");
    const isSame = width === this.width && height === this.height && theme === this.#theme;
    if (isSame && density === this.density) return false;
    this.#hasOnlyCoarsened = isSame && density < this.density;
    this.#theme = theme;
    Object.assign(this.palette, paletteOf(this.canvas));
    Object.assign(this, { width, height, density });
    this.canvas.width = Math.round(width * density);
    this.canvas.height = Math.round(height * density);
    return true;
  }

  /**
   * Pre-renders a picture of the canvas's size, after `fit` has made the `stale` one useless. If
   * only the resolution fell, that one is scaled down: the device has no time to paint another.
   * @param {HTMLCanvasElement | null} stale
   * @param {(pen: CanvasRenderingContext2D) => void} paint
   */
  prerenderBackdrop(stale, paint) {
    const { width, height } = this.canvas;
    if (!stale || !this.#hasOnlyCoarsened) return prerender(width, height, paint);
    return prerender(width, height, (pen) => pen.drawImage(stale, 0, 0, width, height));
  }
}

/**
 * Paint something once, to be copied on every frame: blurs are too slow to draw afresh.
 * @param {number} width
 * @param {number} height
 * @param {(pen: CanvasRenderingContext2D) => void} paint
 */
export function prerender(width, height, paint) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(width));
  canvas.height = Math.max(1, Math.round(height));
  paint(penOf(canvas));
  return canvas;
}

/** A round glow that fades to nothing. @param {string} colour As `#rrggbb`. */
export function glow(colour) {
  return prerender(128, 128, (pen) => {
    const light = pen.createRadialGradient(64, 64, 0, 64, 64, 64);
    light.addColorStop(0, `${colour}cc`);
    light.addColorStop(0.35, `${colour}44`);
    light.addColorStop(1, `${colour}00`);
    pen.fillStyle = light;
    pen.fillRect(0, 0, 128, 128);
  });
}

/** @param {Element} element */
export function paletteOf(element) {
  const style = getComputedStyle(element);
  const names = ["night", "dusk", "ink", "magenta", "cyan", "amber"];
  const colours = names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return /** @type {Palette} */ (Object.fromEntries(colours));
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas");
  return pen;
}
