// The first stage: a highway between palms, running into a striped sun.

import { fraction, scatter, TURN } from "./motion.js";
import { mix, Neon, shade, through } from "./neon.js";
import { frame, paintHaze, paintStars, paintVignette } from "./scenery.js";

/** @import { Backdrop } from "./cast.js" */
/** @import { Layer } from "./scenery.js" */

const ROWS = 12;
const TRUNK = "M-16 0Q-30-250 34-500L48-496Q2-250 18 0Z";
const FROND = "M0 0Q100-90 230 30L190 8L192 34L158-6L154 24L124-14L116 16L90-16L78 12L56-10L42 10Z";
/** Each as its distance from the centre and its nearness, both from 0 to 1. */
const PALMS = [
  [0.4, 0.03],
  [0.52, 0.07],
  [0.72, 0.16],
  [0.98, 0.42],
];

/** @type {Backdrop} */
export const sunset = {
  paint(pen, width, height, palette) {
    const view = frame(width, height);
    const { horizon, unit } = view;
    const { night, dusk, magenta, amber } = palette;
    pen.save();
    const glow = mix(dusk, mix(magenta, amber, 0.3), 0.45);
    pen.fillStyle = shade(pen, 0, horizon, [
      night,
      mix(night, dusk, 0.7),
      mix(dusk, magenta, 0.14),
      glow,
    ]);
    pen.fillRect(0, 0, width, horizon);
    paintStars(pen, view, palette);
    paintSun(pen, view, palette);
    paintMountains(pen, view, palette);
    paintRoad(pen, view, palette);
    paintHaze(pen, [width / 2, horizon, width * 0.7, unit * 0.12], `${magenta}55`);
    paintPalms(pen, view, palette);
    paintVignette(pen, view, palette);
    pen.restore();
  },

  animate(pen, width, height, { beat, calm }, palette) {
    const { horizon, depth, hair } = frame(width, height);
    const travelled = calm ? 0 : fraction(beat);
    pen.save();
    const alpha = pen.globalAlpha;
    for (let row = 0; row < ROWS; row++) {
      const near = ((row + travelled) / ROWS) ** 2.6;
      const y = horizon + depth * near;
      pen.globalAlpha = alpha * Math.min(0.3, 0.04 + near);
      pen.fillStyle = palette.magenta;
      const verge = width * (0.01 + 0.3 * near);
      pen.fillRect(0, y, width / 2 - verge, hair * (0.6 + near));
      pen.fillRect(width / 2 + verge, y, width / 2, hair * (0.6 + near));
      pen.fillStyle = palette.amber;
      pen.fillRect(width / 2 - 5 * hair * near, y, 10 * hair * near, depth * near * 0.1);
    }
    pen.restore();
  },
};

/** @type {Layer} */
function paintSun(pen, { width, horizon, unit }, { amber, magenta, dusk }) {
  const radius = Math.min(horizon * 0.66, width * 0.3);
  const y = horizon - radius * 0.36;
  paintHaze(pen, [width / 2, y, radius * 2.2, radius * 1.6], `${magenta}50`);
  pen.save();
  pen.beginPath();
  pen.arc(width / 2, y, radius, 0, TURN);
  pen.clip();
  pen.fillStyle = shade(pen, y - radius, horizon, [
    mix(amber, dusk, 0.36),
    mix(magenta, dusk, 0.36),
  ]);
  pen.fillRect(0, y - radius, width, radius * 0.45);
  for (let stripe = 0; stripe < 8; stripe++) {
    pen.fillRect(
      0,
      y + radius * (-0.535 + 0.115 * stripe),
      width,
      radius * (0.098 - 0.007 * stripe),
    );
  }
  pen.restore();
  for (let cloud = 0; cloud < 14; cloud++) {
    const [x, top] = [scatter(cloud + 7) * width, horizon * (0.25 + 0.5 * scatter(cloud + 40))];
    paintHaze(pen, [x, top, unit * 0.4, unit * 0.014], `${magenta}38`);
  }
}

/** @type {Layer} */
function paintMountains(pen, { width, horizon, unit, hair }, { night, dusk, magenta }) {
  const neon = new Neon(pen);
  for (const [range, rise] of [0.4, 0.22].entries()) {
    const ridge = Array.from({ length: 25 }, (_, peak) => {
      const outward = Math.abs(peak - 12) / 12;
      const rough = (peak % 2 ? 0.65 : 0.3) + 0.4 * scatter(peak + range * 50);
      return [(width * peak) / 24, horizon - unit * rise * outward * rough];
    });
    const rock = shade(pen, horizon - unit * rise, horizon, [
      mix(dusk, night, 0.3 + range * 0.6),
      mix(dusk, magenta, 0.2 - 0.17 * range),
    ]);
    neon.fill(through([[0, horizon], ...ridge, [width, horizon]]), rock);
    neon.line(through(ridge), magenta, hair, 0.4);
    for (let peak = 1; peak < 24; peak += 2) {
      const foot = [ridge[peak][0] + width * 0.012, horizon];
      neon.fill(through([ridge[peak], foot, ridge[peak + (peak < 12 ? 1 : -1)]]), magenta, 0.09);
    }
  }
}

/** @type {Layer} */
function paintRoad(pen, { width, height, horizon, depth, hair }, { night, dusk, magenta, amber }) {
  const neon = new Neon(pen);
  pen.fillStyle = shade(pen, horizon, height, [dusk, night, night]);
  pen.fillRect(0, horizon, width, depth);
  for (const side of [-1, 1]) {
    for (let column = 0; column < 26; column++) {
      const far = [width * (0.5 + side * (0.01 + column * 0.02)), horizon];
      const line = through([far, [width * (0.5 + side * (0.31 + column * 0.15)), height]]);
      neon.line(line, column ? magenta : amber, hair * (column ? 1 : 2.5), column ? 0.22 : 0.45);
    }
  }
  paintHaze(pen, [width / 2, horizon, width * 0.16, depth * 0.8], `${amber}20`);
}

/** @type {Layer} */
function paintPalms(pen, { width, horizon, unit }, { night, magenta }) {
  const neon = new Neon(pen);
  for (const side of [-1, 1]) {
    for (const [outward, near] of PALMS) {
      const size = (unit / 500) * (0.2 + near * 1.9 + side * 0.02);
      const root = { x: (width / 2) * (1 + side * outward), y: horizon + unit * near * 0.5 };
      neon.at({ ...root, wide: -side * size }, () => {
        neon.inlay(TRUNK, night, `${magenta}44`, 2);
        for (const wide of [-1, 1]) {
          for (const turn of [-0.95, -0.4, 0.15, 0.75]) {
            const frond = {
              x: 40,
              y: -498,
              turn: turn * wide + 0.15,
              wide: wide * (0.8 - 0.15 * Math.abs(turn)),
            };
            neon.at(frond, () => neon.inlay(FROND, night, `${magenta}44`, 2));
          }
        }
      });
    }
  }
}
