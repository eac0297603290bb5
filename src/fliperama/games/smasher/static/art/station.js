// Null Pointer's stage: the deck of a space station, where stars stream past a great window.

import { fraction, lerp, scatter, TURN } from "./motion.js";
import { circle, mix, Neon, repeat, shade, through } from "./neon.js";
import { frame, paintHaze, paintStars, paintVignette } from "./scenery.js";

/** @import { Backdrop } from "./cast.js" */
/** @import { Frame, Layer } from "./scenery.js" */

const STREAKS = 40;
const RUNWAY_LAMPS = 8;
const WHEEL = circle(0, 0, 1);
const SPOKES = repeat(6, (i) => `M0 0L${Math.cos((i * TURN) / 6)} ${Math.sin((i * TURN) / 6)}`);
const PORTHOLES = repeat(30, (i) =>
  circle(Math.cos((i * TURN) / 30), Math.sin((i * TURN) / 30), 0.028),
);
const SOLAR_CELLS = repeat(
  8,
  (i) => `M${i % 2 ? 0.08 : -0.52} ${-1.36 + 0.14 * (i >> 1)}h.44v.11h-.44Z`,
);
/** The window's right edge, from the top down, as shares of half the width and of the horizon. */
const WINDOW_EDGE = [
  [0.72, 0.05],
  [0.95, 0.3],
  [0.95, 0.76],
  [0.82, 0.94],
];

/** @param {Frame} view */
function windowOf({ width, horizon }) {
  const left = WINDOW_EDGE.map(([x, y]) => [-x, y]).reverse();
  const outline = through(
    [...WINDOW_EDGE, ...left].map(([x, y]) => [(width * (1 + x)) / 2, horizon * y]),
  );
  outline.closePath();
  return outline;
}

/** @type {Backdrop} */
export const station = {
  paint(pen, width, height, palette) {
    const view = frame(width, height);
    const { night, dusk, cyan } = palette;
    const [neon, glass] = [new Neon(pen), windowOf(view)];
    pen.save();
    pen.fillStyle = mix(mix(night, dusk, 0.4), cyan, 0.07);
    pen.fillRect(0, 0, width, height);
    neon.line(glass, night, view.unit * 0.11, 0.5);
    neon.inside(glass, () => {
      paintSpace(pen, view, palette);
      paintWheel(pen, view, palette);
      paintWeb(pen, view, palette);
    });
    neon.line(glass, dusk, view.unit * 0.04);
    neon.line(glass, cyan, view.hair * 8, 0.12);
    neon.line(glass, cyan, view.hair * 2, 0.6);
    paintDeck(pen, view, palette);
    paintVignette(pen, view, palette);
    pen.restore();
  },

  animate(pen, width, height, { beat, calm }, { ink, cyan }) {
    const view = frame(width, height);
    const { horizon, depth, hair } = view;
    const time = calm ? 0 : beat;
    const neon = new Neon(pen);
    pen.save();
    for (let streak = 0; streak < STREAKS; streak++) {
      const age = fraction(scatter(streak) + time / 8);
      const angle = TURN * scatter(streak + 0.5);
      // Streaks fade out within an oval that fits the window, so they need no clipping.
      const ends = [0.86 * age ** 2, age ** 2].map((out) => [
        width * (0.5 + 0.45 * out * Math.cos(angle)),
        horizon * (0.5 + 0.42 * out * Math.sin(angle)),
      ]);
      neon.line(through(ends), ink, hair * (0.5 + age), 0.55 * Math.sin(Math.PI * age ** 2));
    }
    for (let lamp = 0; lamp < RUNWAY_LAMPS; lamp++) {
      const near = ((lamp + fraction(time / 2)) / RUNWAY_LAMPS) ** 2;
      for (const side of [-1, 1]) {
        const ends = [near, near * 1.08 + 0.005].map((out) => [
          width * (0.5 + side * lerp(0.2, 0.6, out)),
          horizon + depth * out,
        ]);
        neon.line(through(ends), cyan, hair * (2 + 5 * near), Math.min(0.5, 6 * near));
      }
    }
    pen.restore();
  },
};

/** @type {Layer} */
function paintSpace(pen, view, palette) {
  const { width, horizon, unit, hair } = view;
  const { night, dusk, cyan, magenta } = palette;
  const neon = new Neon(pen);
  pen.fillStyle = night;
  pen.fillRect(0, 0, width, horizon);
  paintHaze(pen, [width * 0.7, horizon * 0.3, width * 0.4, unit * 0.45], `${magenta}30`);
  paintHaze(pen, [width * 0.25, horizon * 0.5, width * 0.35, unit * 0.5], `${cyan}20`);
  paintStars(pen, view, palette);
  const [top, radius] = [horizon * 0.66, width * 0.9];
  for (let air = 6; air > 0; air--)
    neon.dot(width / 2, top + radius, radius + hair * air ** 2, cyan, 0.07);
  neon.dot(
    width / 2,
    top + radius,
    radius,
    shade(pen, top, horizon, [mix(dusk, cyan, 0.45), dusk, night]),
  );
  for (let cloud = 0; cloud < 14; cloud++) {
    const [x, y] = [
      width * (0.2 + 0.6 * scatter(cloud)),
      horizon * (0.78 + 0.14 * scatter(cloud + 9)),
    ];
    paintHaze(pen, [x, y, unit * 0.25, unit * 0.012], `${cyan}44`);
  }
}

/** The station's other half: a wheel on a mast with solar panels. @type {Layer} */
function paintWheel(pen, { width, horizon, unit, tall }, { night, dusk, cyan, amber, magenta }) {
  const neon = new Neon(pen);
  const hull = mix(dusk, cyan, 0.3);
  neon.at(
    { x: width * (tall ? 0.3 : 0.21), y: horizon * 0.42, wide: unit * 0.23, turn: 0.35 },
    () => {
      neon.line("M0 0V.9", hull, 0.09);
      neon.at({ tall: 0.42 }, () => {
        neon.line(SPOKES, hull, 0.06);
        neon.line(WHEEL, cyan, 0.26, 0.5);
        neon.line(WHEEL, dusk, 0.21);
        neon.fill(PORTHOLES, amber, 0.9);
      });
      neon.line("M0 0V-1.3", hull, 0.06);
      neon.line("M0 .06V-.3", hull, 0.26);
      neon.at({ y: 0.16 }, () => neon.inlay(SOLAR_CELLS, mix(night, cyan, 0.2), hull, 0.02));
      neon.dot(0, -1.34, 0.05, magenta);
    },
  );
}

/** The spider has spun a web across the window's corner. @type {Layer} */
function paintWeb(pen, { width, unit, hair }, { cyan }) {
  const neon = new Neon(pen);
  /** @type {(thread: number, out: number) => number[]} */
  const knot = (thread, out) => [
    width * 0.94 - unit * out * Math.cos(thread * 0.3),
    unit * out * Math.sin(thread * 0.3),
  ];
  const threads = [0, 1, 2, 3, 4, 5, 6];
  for (const thread of threads) {
    neon.line(through([knot(thread, 0), knot(thread, 0.85)]), cyan, hair, 0.2);
    const ring = threads.map((other) => knot(other, 0.16 + 0.1 * thread));
    neon.line(through(ring), cyan, hair, 0.3 - 0.03 * thread);
  }
}

/** @type {Layer} */
function paintDeck(
  pen,
  { width, height, horizon, depth, unit, hair },
  { night, dusk, cyan, amber },
) {
  const neon = new Neon(pen);
  pen.fillStyle = shade(pen, horizon, height, [mix(dusk, cyan, 0.14), night, night]);
  pen.fillRect(0, horizon, width, depth);
  /** @type {(column: number, row: number) => number[]} */
  const corner = (column, row) => {
    const near = (row / 7) ** 2;
    return [width * (0.5 + column * lerp(0.05, 0.15, near)), horizon + depth * near];
  };
  for (let row = 0; row < 7; row++) {
    for (let column = -10; column < 10; column++) {
      const [left, right] = [column + 0.04, column + 0.96];
      const [far, near] = [row + 0.05, row + 0.95];
      const plate = through([
        corner(left, far),
        corner(right, far),
        corner(right, near),
        corner(left, near),
      ]);
      plate.closePath();
      neon.fill(plate, cyan, 0.06 * scatter(row * 20 + column));
      neon.line(plate, cyan, hair, 0.09);
    }
  }
  for (let x = 0; x < width; x += unit * 0.06) {
    const stripe = through([
      [x, horizon],
      [x + unit * 0.02, horizon - unit * 0.02],
    ]);
    neon.line(stripe, amber, unit * 0.014, 0.35);
  }
}
