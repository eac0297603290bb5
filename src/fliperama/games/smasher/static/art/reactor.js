// The third stage: inside a reactor, where rings rush out of the core between equaliser towers.

import { fraction, lerp, scatter, TURN, thump } from "./motion.js";
import { mix, Neon, RED, shade, through } from "./neon.js";
import { frame, paintHaze, paintVignette } from "./scenery.js";

/** @import { Backdrop } from "./cast.js" */
/** @import { Frame, Layer } from "./scenery.js" */

const SIDES = 12;
const RINGS = 7;
const TOWERS = 6;
const CELLS = 14;

/** @param {Frame} view */
const coreOf = ({ width, horizon }) => ({ x: width / 2, y: horizon * 0.7 });

/** @param {Frame} view */
const floorOf = ({ horizon }) => horizon * 1.08;

/**
 * A corner of one of the tunnel's rings.
 * @type {(view: Frame, radius: number, index: number) => number[]}
 */
function corner(view, radius, index) {
  const { x, y } = coreOf(view);
  const angle = ((index + 0.5) * TURN) / SIDES;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

/** A ring of radius 1, about the origin. */
const RING = through(
  Array.from({ length: SIDES + 1 }, (_, index) => {
    const angle = ((index + 0.5) * TURN) / SIDES;
    return [Math.cos(angle), Math.sin(angle)];
  }),
);

/** The towers on both sides, far ones first. @param {Frame} view */
function towersOf(view) {
  return Array.from({ length: 2 * TOWERS }, (_, index) => {
    const near = 1.2 ** (Math.floor(index / 2) - TOWERS + 1);
    const across = view.width * 0.05 * near;
    const x = view.width * (0.5 + (index % 2 ? 0.46 : -0.46) * near) - across / 2;
    const foot = floorOf(view) + view.horizon * 0.42 * (near - 0.38);
    return { x, across, foot, cell: (view.horizon * 0.95 * near) / CELLS };
  });
}

/** @type {Backdrop} */
export const reactor = {
  paint(pen, width, height, palette) {
    const view = frame(width, height);
    pen.save();
    pen.fillStyle = palette.night;
    pen.fillRect(0, 0, width, height);
    paintTunnel(pen, view, palette);
    paintFloor(pen, view, palette);
    paintTowers(pen, view, palette);
    paintVignette(pen, view, palette);
    pen.restore();
  },

  animate(pen, width, height, { beat, calm }, palette) {
    const view = frame(width, height);
    const neon = new Neon(pen);
    const [time, core] = [calm ? 0 : beat, coreOf(view)];
    pen.save();
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, width, floorOf(view));
    pen.clip();
    for (let index = 0; index < RINGS; index++) {
      const age = (index + fraction(time / 2)) / RINGS;
      const radius = view.unit * 0.16 * 13 ** age;
      pen.setTransform(radius, 0, 0, radius, core.x, core.y);
      neon.line(RING, RED, (view.hair * (1 + 3 * age)) / radius, 0.3 * Math.sin(Math.PI * age));
    }
    pen.restore();
    const alpha = pen.globalAlpha;
    /** @type {Record<number, string>} */
    const colourFrom = { 0: palette.magenta, 6: RED, 10: palette.amber };
    for (const [index, { x, across, foot, cell }] of towersOf(view).entries()) {
      const [last, next] = [0, 1].map((ahead) => scatter(index * 3.3 + Math.floor(time) + ahead));
      const level = CELLS * (0.2 + 0.55 * lerp(last, next, fraction(time)) + 0.2 * thump(time));
      for (let lit = 0; lit < level; lit++) {
        if (lit in colourFrom) pen.fillStyle = colourFrom[lit];
        if (lit === 0 || level - lit < 1) pen.globalAlpha = alpha * 0.3 * Math.min(1, level - lit);
        pen.fillRect(x + across * 0.14, foot - (lit + 0.85) * cell, across * 0.72, cell * 0.66);
      }
    }
    pen.restore();
  },
};

/** @type {Layer} */
function paintTunnel(pen, view, { night, dusk, magenta, cyan, amber }) {
  const { unit, hair, width, height } = view;
  const neon = new Neon(pen);
  const { x, y } = coreOf(view);
  for (let band = 0, inner = unit * 0.16; inner < Math.max(width, height); band++, inner *= 1.42) {
    const outer = inner * 1.3;
    for (let side = 0; side < SIDES; side++) {
      const [start, end] = [corner(view, inner, side), corner(view, inner, side + 1)];
      const panel = through([
        start,
        end,
        corner(view, outer, side + 1),
        corner(view, outer, side),
        start,
      ]);
      neon.fill(panel, dusk, 0.25 + 0.4 * scatter(band * 20 + side));
      neon.line(panel, night, hair * (1 + band));
      neon.line(through([start, end]), magenta, hair, 0.25);
      if ((side + band) % 2) continue;
      const lamp = [0.35, 0.65].map((along) =>
        [0, 1].map((axis) => lerp([x, y][axis], lerp(start[axis], end[axis], along), 1.15)),
      );
      neon.line(through(lamp), cyan, inner * 0.014, 0.3);
    }
  }
  paintHaze(pen, [x, y, unit * 1.1, unit * 0.9], `${RED}38`);
  paintHaze(pen, [x, y, unit * 0.36, unit * 0.36], `${magenta}99`);
  paintHaze(pen, [x, y, unit * 0.16, unit * 0.16], `${amber}cc`);
}

/** @type {Layer} */
function paintFloor(pen, view, { night, dusk, magenta }) {
  const { width, height, hair, unit } = view;
  const neon = new Neon(pen);
  const top = floorOf(view);
  pen.fillStyle = shade(pen, top, height, [mix(mix(night, dusk, 0.6), RED, 0.1), night, night]);
  pen.fillRect(0, top, width, height - top);
  for (let seam = -12; seam <= 12; seam++) {
    const line = through([
      [width * (0.5 + seam * 0.05), top],
      [width * (0.5 + seam * 0.15), height],
    ]);
    neon.line(line, magenta, hair, 0.14);
  }
  pen.fillStyle = `${magenta}26`;
  for (let row = 0; row < 7; row++) pen.fillRect(0, lerp(top, height, (row / 7) ** 2), width, hair);
  paintHaze(pen, [width / 2, top, width * 0.6, unit * 0.08], `${RED}55`);
}

/** @type {Layer} */
function paintTowers(pen, view, { night, magenta }) {
  pen.lineWidth = view.hair;
  pen.strokeStyle = `${magenta}55`;
  for (const { x, across, foot, cell } of towersOf(view)) {
    paintHaze(pen, [x + across / 2, foot + cell, across * 0.9, cell * 4], `${magenta}30`);
    pen.fillStyle = night;
    pen.fillRect(x, foot - (CELLS + 0.2) * cell, across, (CELLS + 0.4) * cell);
    pen.strokeRect(x, foot - (CELLS + 0.2) * cell, across, (CELLS + 0.4) * cell);
    pen.fillStyle = `${magenta}16`;
    for (let unlit = 0; unlit < CELLS; unlit++) {
      pen.fillRect(x + across * 0.14, foot - (unlit + 0.85) * cell, across * 0.72, cell * 0.66);
    }
  }
}
