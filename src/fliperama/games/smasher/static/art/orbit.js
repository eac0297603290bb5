// Madame Eclipse's stage: the rings of a giant planet, under a nebula and a sun in eclipse.

import { fraction, scatter, TURN } from "./motion.js";
import { circle, mix, Neon, shade, through } from "./neon.js";
import { frame, paintHaze, paintStars, paintVignette } from "./scenery.js";

/** @import { Backdrop } from "./cast.js" */
/** @import { Frame, Layer } from "./scenery.js" */

const DISC = circle(0, 0, 1);
const SPARKLE = "M0-1Q.1-.1 1 0Q.1 .1 0 1Q-.1 .1-1 0Q-.1-.1 0-1Z";
const TRACKS = 22;
const PEBBLES = 44;
/** A constellation in the shape of two quavers, in units from its first star. */
const QUAVERS = [
  [0, 0],
  [0.04, -0.03],
  [0.05, -0.19],
  [0.19, -0.23],
  [0.18, -0.07],
  [0.14, -0.04],
];

/** The planet stands aside, where the note highway does not hide it. @param {Frame} view */
const planetOf = ({ width, horizon, unit, tall }) => ({
  x: width * (tall ? 0.26 : 0.19),
  y: horizon * 0.42,
  radius: unit * 0.25,
});

/**
 * One of the rings that make the floor, as an oval's centre and two radii.
 * @type {(view: Frame, near: number) => number[]}
 */
const trackOf = ({ width, horizon, depth }, near) => [
  width / 2,
  horizon,
  width * (0.3 + 1.1 * near),
  depth * (0.03 + 1.15 * near ** 1.7),
];

/** @type {Backdrop} */
export const orbit = {
  paint(pen, width, height, palette) {
    const view = frame(width, height);
    const { horizon, unit } = view;
    const { night, dusk, magenta, cyan, amber } = palette;
    pen.save();
    pen.fillStyle = shade(pen, 0, 2 * horizon, [night, mix(dusk, night, 0.15), night]);
    pen.fillRect(0, 0, width, height);
    for (let cloud = 0; cloud < 16; cloud++) {
      const y = horizon * (0.85 - cloud / 22 + 0.3 * (scatter(cloud) - 0.5));
      const size = unit * (0.2 + 0.3 * scatter(cloud + 0.5));
      const colour = cloud % 3 ? `${magenta}20` : `${cyan}1a`;
      paintHaze(pen, [(width * cloud) / 15, y, 1.6 * size, size], colour);
    }
    paintStars(pen, { ...view, horizon: height }, palette);
    paintConstellation(pen, view, palette);
    paintPlanet(pen, view, palette);
    paintTracks(pen, view, palette);
    paintHaze(pen, [width / 2, horizon, width * 0.7, unit * 0.05], `${amber}44`);
    paintEclipse(pen, view, palette);
    paintVignette(pen, view, palette);
    pen.restore();
  },

  animate(pen, width, height, { beat, calm }, { ink, amber }) {
    const view = frame(width, height);
    const neon = new Neon(pen);
    const time = calm ? 0 : beat;
    pen.save();
    for (let star = 0; star < 12; star++) {
      const swell = 0.6 + 0.4 * Math.sin((time * TURN) / 4 + star * 2);
      const [x, y] = [width * scatter(star + 40), view.horizon * 0.9 * scatter(star + 60)];
      neon.at({ x, y, wide: view.unit * 0.024 * swell }, () => neon.fill(SPARKLE, ink, 0.7));
    }
    for (let pebble = 0; pebble < PEBBLES; pebble++) {
      const near = scatter(pebble + 0.2);
      const [x, y, across, down] = trackOf(view, near);
      const angle = Math.PI * fraction(scatter(pebble) + time / 96);
      const at = [x + across * Math.cos(angle), y + down * Math.sin(angle)];
      neon.dot(at[0], at[1], view.hair * (1 + 2.5 * near), amber, 0.5 * Math.sin(angle));
    }
    pen.restore();
  },
};

/** @type {Layer} */
function paintConstellation(pen, { width, horizon, unit, hair }, { ink, cyan }) {
  const neon = new Neon(pen);
  const stars = QUAVERS.map(([x, y]) => [width * 0.68 + x * unit, horizon * 0.3 + y * unit]);
  neon.line(through(stars), cyan, hair, 0.3);
  for (const [x, y] of stars) neon.dot(x, y, 2.2 * hair, ink, 0.8);
}

/** @type {Layer} */
function paintPlanet(pen, view, { night, dusk, magenta, amber }) {
  const { x, y, radius } = planetOf(view);
  const neon = new Neon(pen);
  /** @param {number} from The angle at which this half of the rings starts. */
  const paintRings = (from) => {
    for (let ring = 0; ring < 6; ring++) {
      const [half, size] = [new Path2D(), 1.35 + 0.12 * ring];
      half.ellipse(0, 0, size, size * 0.24, 0, from, from + Math.PI);
      neon.line(half, ring % 2 ? magenta : amber, 0.035, 0.55 - 0.06 * ring);
    }
  };
  paintHaze(pen, [x, y, radius * 2.2, radius * 2.2], `${magenta}40`);
  neon.at({ x, y, wide: radius, turn: -0.32 }, () => {
    pen.lineCap = "butt";
    paintRings(Math.PI);
    neon.fill(DISC, shade(pen, -1, 1, [mix(amber, dusk, 0.35), mix(magenta, dusk, 0.45), dusk]));
    neon.inside(DISC, () => {
      for (let belt = 0; belt < 8; belt++) {
        const band = new Path2D();
        band.ellipse(0, -0.95 + belt * 0.22, 1.1, 0.2, 0, 0, Math.PI);
        neon.line(band, dusk, 0.03 + 0.09 * scatter(belt), 0.35);
      }
      paintHaze(pen, [-0.7, 0.6, 1.5, 1.5], `${night}dd`);
    });
    paintRings(0);
  });
}

/** @type {Layer} */
function paintTracks(pen, view, { magenta, amber, cyan }) {
  const neon = new Neon(pen);
  for (let track = 0; track < TRACKS; track++) {
    const near = track / TRACKS;
    const [x, y, across, down] = trackOf(view, near);
    const arc = new Path2D();
    arc.ellipse(x, y, across, down, 0, 0, Math.PI);
    const colour = [magenta, amber, magenta, cyan][track % 4];
    neon.line(arc, colour, view.hair * (2 + 26 * near * scatter(track)), 0.07);
    neon.line(arc, colour, view.hair, 0.24);
  }
}

/** @type {Layer} */
function paintEclipse(pen, { width, horizon, unit, hair }, { night, amber, ink }) {
  const [x, y, radius] = [width * 0.91, horizon * 0.2, unit * 0.08];
  const neon = new Neon(pen);
  paintHaze(pen, [x, y, radius * 3, radius * 3], `${amber}77`);
  neon.dot(x, y, radius + 2 * hair, amber);
  neon.dot(x + hair, y + hair, radius, night);
  neon.at({ x: x - 0.72 * radius, y: y - 0.72 * radius, wide: 0.7 * radius }, () =>
    neon.fill(SPARKLE, ink),
  );
}
