// The second stage: a night sea under the moon, with a city on the far shore.

import { fraction, scatter, TURN } from "./motion.js";
import { mix, Neon, shade } from "./neon.js";
import { frame, paintHaze, paintStars, paintVignette } from "./scenery.js";

/** @import { Backdrop } from "./cast.js" */
/** @import { Frame, Layer } from "./scenery.js" */

const WAVES = 13;
const WAVE_STEPS = 64;
/** Each as x, y and radius, on a moon of radius 1. */
const CRATERS = [
  [-0.35, -0.3, 0.22],
  [0.3, 0.1, 0.3],
  [-0.2, 0.5, 0.14],
  [0.25, -0.55, 0.11],
  [-0.65, 0.15, 0.09],
];

/** The moon stands aside, where the note highway does not hide it. @param {Frame} view */
const moonOf = ({ width, horizon, unit, tall }) => ({
  x: width * (tall ? 0.42 : 0.23),
  y: horizon * 0.36,
  radius: unit * 0.21,
});

/** @type {Backdrop} */
export const sea = {
  paint(pen, width, height, palette) {
    const view = frame(width, height);
    const { horizon, depth, unit } = view;
    const { night, dusk, cyan, magenta } = palette;
    pen.save();
    pen.fillStyle = shade(pen, 0, horizon, [night, mix(night, dusk, 0.5), mix(dusk, cyan, 0.24)]);
    pen.fillRect(0, 0, width, horizon);
    paintStars(pen, view, palette);
    paintHaze(pen, [width * 0.8, horizon, width * 0.45, unit * 0.6], `${magenta}40`);
    paintMoon(pen, view, palette);
    pen.fillStyle = shade(pen, horizon, height, [
      mix(night, cyan, 0.17),
      mix(night, cyan, 0.04),
      night,
    ]);
    pen.fillRect(0, horizon, width, depth);
    paintCity(pen, view, palette);
    paintHaze(pen, [width / 2, horizon, width * 0.8, unit * 0.05], `${cyan}55`);
    paintHaze(pen, [moonOf(view).x, horizon + depth * 0.2, unit * 0.3, depth * 0.8], `${cyan}22`);
    paintVignette(pen, view, palette);
    pen.restore();
  },

  animate(pen, width, height, { beat, calm }, palette) {
    const view = frame(width, height);
    const { horizon, depth, unit, hair } = view;
    const time = calm ? 0 : beat;
    pen.save();
    const alpha = pen.globalAlpha;
    pen.strokeStyle = palette.cyan;
    for (let wave = 0; wave < WAVES; wave++) {
      const near = ((wave + fraction(time / 4)) / WAVES) ** 2.2;
      pen.globalAlpha = alpha * Math.min(0.26, 0.03 + near * 0.9);
      pen.lineWidth = hair * (0.6 + 1.2 * near);
      pen.beginPath();
      for (let step = 0; step <= WAVE_STEPS; step++) {
        const across = ((step / WAVE_STEPS - 0.5) * width) / unit / (0.25 + near);
        const swell = Math.sin(across * 7 + near * 16 + (time * TURN) / 8) * unit * 0.03 * near;
        pen.lineTo((step / WAVE_STEPS) * width, horizon + depth * 1.08 * near + swell);
      }
      pen.stroke();
    }
    pen.fillStyle = palette.ink;
    for (let glint = 0; glint < 26; glint++) {
      const near = (glint / 26) ** 1.7;
      const sway = Math.sin((time * TURN) / 8 + glint * 2.4);
      const length = unit * (0.05 + 0.2 * near) * (0.4 + scatter(glint));
      const x = moonOf(view).x + sway * unit * (0.02 + 0.08 * near) - length / 2;
      pen.globalAlpha = alpha * 0.3 * (1 - near);
      pen.fillRect(x, horizon + hair * 3 + depth * 0.8 * near, length, hair * (1 + 2 * near));
    }
    pen.restore();
  },
};

/** @type {Layer} */
function paintMoon(pen, view, { ink, cyan, dusk, night }) {
  const { x, y, radius } = moonOf(view);
  const neon = new Neon(pen);
  paintHaze(pen, [x, y, radius * 3.4, radius * 3.4], `${cyan}38`);
  neon.at({ x, y, wide: radius }, () => {
    neon.dot(
      0,
      0,
      1,
      shade(pen, -1, 1, [mix(mix(ink, cyan, 0.35), dusk, 0.25), mix(cyan, dusk, 0.6)]),
    );
    for (const [across, down, size] of CRATERS) neon.dot(across, down, size, dusk, 0.15);
  });
  for (let cloud = 0; cloud < 12; cloud++) {
    const [left, top] = [
      scatter(cloud + 3) * view.width,
      view.horizon * (0.2 + 0.5 * scatter(cloud + 20)),
    ];
    paintHaze(pen, [left, top, radius * 2.4, radius * 0.09], `${cyan}24`);
  }
  paintHaze(pen, [x + radius * 0.5, y + radius * 0.45, radius * 2, radius * 0.13], `${night}bb`);
  paintHaze(pen, [x - radius * 0.6, y + radius * 0.72, radius * 1.8, radius * 0.1], `${night}bb`);
}

/** @type {Layer} */
function paintCity(pen, { width, horizon, unit, hair }, { night, dusk, cyan, magenta, amber }) {
  const cell = unit * 0.012;
  for (const [row, wall] of [mix(dusk, cyan, 0.08), mix(night, dusk, 0.3)].entries()) {
    for (let x = -cell * row * 2, seed = row * 500; x < width; seed++) {
      const columns = 3 + Math.floor(scatter(seed) * 4);
      const downtown =
        0.22 +
        Math.exp(-(((x / width - 0.76) / 0.2) ** 2)) +
        0.4 * Math.exp(-((x / width / 0.1) ** 2));
      const floors = Math.ceil(downtown * (9 + 26 * scatter(seed + 0.5) ** 2) * (1.2 - 0.4 * row));
      const [across, top] = [columns * cell, horizon - floors * cell];
      const sign = [cyan, magenta, cyan, amber][seed % 4];
      pen.fillStyle = wall;
      pen.fillRect(x, top, across, floors * cell);
      if (floors > 16) {
        pen.fillRect(x + cell, top - 2 * cell, across - 2 * cell, 2 * cell + 1);
        pen.fillRect(x + across / 2 - hair / 2, top - 6 * cell, hair, 6 * cell);
      }
      pen.fillStyle = `${sign}${row ? "88" : "33"}`;
      pen.fillRect(x, top, across, hair);
      for (let pane = 0; pane < columns * (floors - 1); pane++) {
        if (scatter(seed + pane * 0.37) > 0.26) continue;
        const [left, down] = [pane % columns, 1 + Math.floor(pane / columns)];
        pen.fillRect(x + (left + 0.25) * cell, top + down * cell, cell * 0.5, cell * 0.4);
      }
      if (row)
        paintHaze(
          pen,
          [x + across / 2, horizon + floors * cell * 0.4, across * 0.5, floors * cell * 0.7],
          `${sign}28`,
        );
      x += across + cell * 0.5;
    }
  }
}
