// The characters' look: dark plates with neon edges, drawn from SVG path data.

import { glow } from "#arcade/surface.js";
import { fraction, lerp, span, TURN } from "./motion.js";

/** @import { Palette } from "#arcade/surface.js" */
/** @import { Pose } from "./cast.js" */
/** @typedef {string | CanvasGradient} Paint */
/** @typedef {string | Path2D} Shape Path data is cached for good, so it must be a constant. */

export const RED = "#ff3b4e";
const FLARE = "M0-120Q14-14 120 0Q14 14 0 120Q-14 14-120 0Q-14-14 0-120Z";

/** @type {Map<string, Path2D>} */
const paths = new Map();
/** @type {Map<string, HTMLCanvasElement>} */
const glows = new Map();

/** @type {<Key, Value>(cache: Map<Key, Value>, key: Key, make: (key: Key) => Value) => Value} */
function remember(cache, key, make) {
  let value = cache.get(key);
  if (value === undefined) {
    value = make(key);
    cache.set(key, value);
  }
  return value;
}

/** @param {Shape} shape */
function pathOf(shape) {
  return typeof shape === "string" ? remember(paths, shape, parsePath) : shape;
}

/** @param {string} data */
const parsePath = (data) => new Path2D(data);

/** @type {(x: number, y: number, radius: number) => string} */
export const circle = (x, y, radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0` +
  `a${radius} ${radius} 0 1 0 ${-2 * radius} 0Z`;

/** @type {(x: number, y: number, width: number, height: number, corner: number) => string} */
export function box(x, y, width, height, corner) {
  const [across, down, c] = [width - 2 * corner, height - 2 * corner, corner];
  return (
    `M${x + c} ${y}h${across}q${c} 0 ${c} ${c}v${down}q0 ${c} ${-c} ${c}` +
    `h${-across}q${-c} 0 ${-c} ${-c}v${-down}q0 ${-c} ${c} ${-c}Z`
  );
}

/** @type {(count: number, shape: (index: number) => string) => string} */
export const repeat = (count, shape) => Array.from({ length: count }, (_, i) => shape(i)).join("");

/**
 * Blend two colours, each `#rrggbb`.
 * @type {(from: string, to: string, share: number) => string}
 */
export function mix(from, to, share) {
  const [start, end] = [Number.parseInt(from.slice(1), 16), Number.parseInt(to.slice(1), 16)];
  let mixed = 0;
  for (let shift = 0; shift <= 16; shift += 8) {
    mixed |= Math.round(lerp((start >> shift) & 255, (end >> shift) & 255, share)) << shift;
  }
  return `#${mixed.toString(16).padStart(6, "0")}`;
}

/**
 * A gradient through evenly spaced colours.
 * @type {(pen: CanvasRenderingContext2D, top: number, bottom: number,
 *   colours: string[]) => CanvasGradient}
 */
export function shade(pen, top, bottom, colours) {
  const gradient = pen.createLinearGradient(0, top, 0, bottom);
  for (const [index, colour] of colours.entries()) {
    gradient.addColorStop(index / (colours.length - 1), colour);
  }
  return gradient;
}

/**
 * Add a character's own paints to a palette, mixing them only once.
 * @template Paints
 * @param {(pen: CanvasRenderingContext2D, palette: Palette) => Paints} make
 * @returns {(pen: CanvasRenderingContext2D, palette: Palette) => Palette & Paints}
 */
export function cachedPaints(make) {
  /** @type {WeakMap<Palette, Palette & Paints>} */
  const mixed = new WeakMap();
  return (pen, palette) => {
    const paints = mixed.get(palette) ?? { ...palette, ...make(pen, palette) };
    mixed.set(palette, paints);
    return paints;
  };
}

export class Neon {
  #depth = 0;
  #isFlat;

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {boolean} [isFlat] Whether to leave out the glow.
   */
  constructor(pen, isFlat = false) {
    this.pen = pen;
    this.#isFlat = isFlat;
  }

  /**
   * Draw a part about its own joint.
   * @param {{ x?: number, y?: number, turn?: number, wide?: number,
   *   tall?: number, alpha?: number }} joint
   * @param {() => void} draw
   */
  at({ x = 0, y = 0, turn = 0, wide = 1, tall = Math.abs(wide), alpha = 1 }, draw) {
    if (alpha <= 0) return;
    const { pen } = this;
    pen.save();
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    pen.transform(wide * cos, wide * sin, -tall * sin, tall * cos, x, y);
    if (alpha < 1) pen.globalAlpha *= alpha;
    // Inner parts inherit these.
    if (this.#depth === 0) pen.lineJoin = pen.lineCap = "round";
    this.#depth++;
    draw();
    this.#depth--;
    pen.restore();
  }

  /** Draw the right half, then its mirror image. @param {(side: number) => void} draw */
  mirrored(draw) {
    for (const side of [1, -1]) this.at({ wide: side }, () => draw(side));
  }

  /** @param {Shape} shape @param {() => void} draw */
  inside(shape, draw) {
    this.pen.save();
    this.pen.clip(pathOf(shape));
    draw();
    this.pen.restore();
  }

  /** @param {Shape} shape @param {Paint} paint */
  fill(shape, paint, alpha = 1) {
    if (alpha <= 0) return;
    const before = this.#fade(alpha);
    this.pen.fillStyle = paint;
    this.pen.fill(pathOf(shape));
    this.#unfade(before);
  }

  /** @param {Shape} shape @param {Paint} paint */
  line(shape, paint, width = 5, alpha = 1) {
    if (alpha <= 0) return;
    const before = this.#fade(alpha);
    this.pen.strokeStyle = paint;
    this.pen.lineWidth = width;
    this.pen.stroke(pathOf(shape));
    this.#unfade(before);
  }

  /** A glowing line. @param {Shape} shape @param {Paint} paint */
  tube(shape, paint, width = 8) {
    if (!this.#isFlat) this.line(shape, paint, width + 18, 0.16);
    this.line(shape, paint, width);
  }

  /** A body with a glowing edge. @param {Shape} shape @param {Paint} body @param {Paint} edge */
  plate(shape, body, edge, width = 8) {
    this.fill(shape, body);
    this.tube(shape, edge, width);
  }

  /** A body with a plain edge. @param {Shape} shape @param {Paint} body @param {Paint} edge */
  inlay(shape, body, edge, width = 5) {
    this.fill(shape, body);
    this.line(shape, edge, width);
  }

  /**
   * A thick line with glowing edges.
   * @param {Shape} shape
   * @param {Paint} body
   * @param {Paint} edge
   */
  limb(shape, body, edge, width = 40) {
    this.tube(shape, edge, width + 14);
    this.line(shape, body, width);
  }

  /** @param {number} x @param {number} y @param {number} radius @param {Paint} paint */
  dot(x, y, radius, paint, alpha = 1) {
    if (alpha <= 0) return;
    const before = this.#fade(alpha);
    this.pen.fillStyle = paint;
    this.pen.beginPath();
    this.pen.arc(x, y, Math.max(0, radius), 0, TURN);
    this.pen.fill();
    this.#unfade(before);
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} colour */
  light(x, y, radius, colour, alpha = 1) {
    if (alpha <= 0 || this.#isFlat) return;
    const before = this.#fade(alpha);
    this.pen.drawImage(
      remember(glows, colour, glow),
      x - radius,
      y - radius,
      2 * radius,
      2 * radius,
    );
    this.#unfade(before);
  }

  /**
   * A ball of energy that grows with `charge`.
   * @param {number} charge
   * @param {string} colour
   * @param {string} core
   */
  orb(charge, colour, core) {
    this.at({ wide: charge, alpha: charge * 3 }, () => {
      this.light(0, 0, 190, colour);
      this.at({ turn: charge * 2 }, () => this.fill(FLARE, colour));
      this.dot(0, 0, 52, colour);
      this.dot(0, 0, 38, core);
    });
  }

  /**
   * Puffs that rise from a wreck.
   * @param {number} x
   * @param {number} y
   * @param {Pose} pose
   * @param {string} colour
   */
  smoke(x, y, { beat, calm, defeated }, colour) {
    const thickness = 0.3 * span(defeated, 0.7, 1);
    if (thickness === 0) return;
    for (let puff = 0; puff < 6; puff++) {
      const age = fraction(puff / 6 + (calm ? 0 : beat / 8));
      const drift = 70 * age * Math.sin(puff * 2.4 + age * 3);
      this.dot(x + drift, y - 340 * age, 24 + 60 * age, colour, thickness * (1 - age));
    }
  }

  /** Returns the pen's alpha from before, or null if it is unchanged. @param {number} alpha */
  #fade(alpha) {
    if (alpha >= 1) return null;
    const before = this.pen.globalAlpha;
    this.pen.globalAlpha = before * alpha;
    return before;
  }

  /** @param {number | null} before */
  #unfade(before) {
    if (before !== null) this.pen.globalAlpha = before;
  }
}

/**
 * A curve between two moving joints.
 * @param {number[]} points Start, control and end, as x and y.
 */
export function bend(...[x, y, controlX, controlY, endX, endY]) {
  const path = new Path2D();
  path.moveTo(x, y);
  path.quadraticCurveTo(controlX, controlY, endX, endY);
  return path;
}

/** Straight lines through moving joints. @param {number[][]} points */
export function through(points) {
  const path = new Path2D();
  for (const point of points) path.lineTo(point[0], point[1]);
  return path;
}
