// A canvas with one pixel for each of the display's, and the site's colours to draw on it with.

const MAX_PIXELS = 3840 * 2160;

/** @typedef {Record<"night" | "dusk" | "ink" | "magenta" | "cyan" | "amber", string>} Palette */

export class Surface {
  /** The size in CSS pixels, as of the last `fit`. */
  width = 0;
  height = 0;
  /** Canvas pixels per CSS pixel. */
  density = 1;
  #box = { width: 0, height: 0 };
  #theme = document.documentElement.dataset.palette;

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
    return document.documentElement.dataset.motion === "reduced";
  }

  /** Whether the player has asked for high contrast, in which case games draw no backdrop. */
  get plain() {
    return this.#theme === "contrast";
  }

  /** Follow the size, zoom and palette. Returns whether anything pre-rendered is now stale. */
  fit() {
    const [width, height] = [Math.max(1, this.#box.width), Math.max(1, this.#box.height)];
    const density = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
    const isSame = width === this.width && height === this.height && density === this.density;
    const theme = document.documentElement.dataset.palette;
    if (isSame && theme === this.#theme) return false;
    this.#theme = theme;
    Object.assign(this.palette, paletteOf(this.canvas));
    Object.assign(this, { width, height, density });
    this.canvas.width = Math.round(width * density);
    this.canvas.height = Math.round(height * density);
    return true;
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

/** @param {HTMLCanvasElement} canvas */
function paletteOf(canvas) {
  const style = getComputedStyle(canvas);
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
