// King Confetti's stage: a parade street at night, with bunting, a crowd and fireworks.

import { fraction, scatter, TURN } from "./motion.js";
import { mix, Neon, shade, through } from "./neon.js";
import { frame, paintHaze, paintStars, paintVignette } from "./scenery.js";

/** @import { Palette } from "#arcade/surface.js" */
/** @import { Backdrop } from "./cast.js" */
/** @import { Frame, Layer } from "./scenery.js" */

const HOUSES = 6;
const FLAKES = 46;
const SPARKS = 16;
const FIREWORK_BEATS = 8;
/** A house with a scalloped gable, one unit wide, standing on the origin. */
const HOUSE = "M0 0V-1.7H.16Q.2-1.86.34-1.86Q.5-2.14.66-1.86Q.8-1.86.84-1.7H1V0Z";
const LEDGES = "M0-1.66H1M0-1.1H1M0-.56H1";
const WINDOW = "M-.08 0V-.24Q0-.38.08-.24V0Z";
const HILLS =
  "M-1 0Q-.7-.1-.55-.42Q-.45-.6-.32-.36Q-.2-.14 0-.2Q.14-.24.24-.62Q.36-.92.48-.56Q.6-.1 1 0Z";
const PENNANT = "M-.5 0H.5L0 1.2Z";
const REVELLER = "M-.5 0V-.7Q-.5-1-.16-1.04A.3 .3 0 1 1 .16-1.04Q.5-1 .5-.7V0Z";
const RAISED_ARMS = "M-.42-.85L-.72-1.6M.42-.85L.72-1.6";

/** @type {(palette: Palette, index: number) => string} */
const partyColour = ({ magenta, amber, cyan }, index) => [magenta, amber, cyan][index % 3];

/**
 * A place on the right kerb, measured from the middle of the street's far end.
 * @param {Frame} view
 * @param {number} near From 0 on the horizon to 1 at the screen's edge.
 */
const kerbOf = ({ width, unit }, near) => ({ x: width * 0.5 * near, y: unit * 0.2 * near });

/** @type {Backdrop} */
export const parade = {
  paint(pen, width, height, palette) {
    const view = frame(width, height);
    const { horizon, unit } = view;
    const { night, dusk, magenta, amber } = palette;
    const neon = new Neon(pen);
    pen.save();
    pen.fillStyle = shade(pen, 0, horizon, [night, dusk, mix(dusk, magenta, 0.45)]);
    pen.fillRect(0, 0, width, horizon);
    paintStars(pen, view, palette);
    paintHaze(pen, [width / 2, horizon, unit, unit * 0.6], `${amber}55`);
    neon.at({ x: width / 2, y: horizon, wide: unit * 0.6 }, () => neon.fill(HILLS, dusk));
    paintStreet(pen, view, palette);
    paintBunting(pen, view, palette);
    neon.at({ x: width / 2, y: horizon }, () => {
      neon.mirrored((side) => paintHouses(neon, view, palette, side));
      neon.mirrored((side) => paintCrowd(neon, view, palette, side));
    });
    paintVignette(pen, view, palette);
    pen.restore();
  },

  animate(pen, width, height, { beat, calm }, palette) {
    const view = frame(width, height);
    const { horizon, unit, hair } = view;
    const time = calm ? 2 : beat;
    const neon = new Neon(pen);
    pen.save();
    for (let rocket = 0; rocket < 3; rocket++) {
      const clock = time / FIREWORK_BEATS + rocket / 3;
      const [age, seed] = [fraction(clock), 3 * Math.floor(clock) + rocket];
      const x = width * (0.22 + 0.2 * rocket + 0.16 * scatter(seed));
      const y = horizon * (0.12 + 0.16 * scatter(seed + 0.5) + 0.06 * age);
      const radius = unit * 0.17 * Math.sqrt(age);
      const burst = new Path2D();
      for (let spark = 0; spark < SPARKS; spark++) {
        const [cos, sin] = [Math.cos((spark * TURN) / SPARKS), Math.sin((spark * TURN) / SPARKS)];
        burst.moveTo(x + 0.6 * radius * cos, y + 0.6 * radius * sin);
        burst.lineTo(x + radius * cos, y + radius * sin);
      }
      neon.line(burst, partyColour(palette, rocket), 1.6 * hair, 0.6 * Math.sin(Math.PI * age));
    }
    const alpha = pen.globalAlpha;
    for (let flake = 0; flake < FLAKES; flake++) {
      const age = fraction(scatter(flake + 0.5) + time / 24);
      const x = width * scatter(flake) + unit * 0.03 * Math.sin(age * 20 + flake);
      const flutter = 1.5 + 2.5 * Math.abs(Math.sin(age * 30));
      pen.globalAlpha = alpha * 0.5 * Math.sin(Math.PI * age);
      pen.fillStyle = partyColour(palette, flake);
      pen.fillRect(x, age * horizon * 1.4, 5 * hair, flutter * hair);
    }
    pen.restore();
  },
};

/** The street has the waves of a mosaic pavement. @type {Layer} */
function paintStreet(
  pen,
  { width, height, horizon, depth, unit },
  { night, dusk, magenta, amber },
) {
  const neon = new Neon(pen);
  pen.fillStyle = shade(pen, horizon, height, [mix(dusk, magenta, 0.2), night, night]);
  pen.fillRect(0, horizon, width, depth);
  for (let row = 1; row <= 11; row++) {
    const near = (row / 11) ** 2;
    const wave = Array.from({ length: 241 }, (_, step) => {
      const across = ((step / 240 - 0.5) * width) / unit / (0.15 + near);
      return [
        (width * step) / 240,
        horizon + depth * near + unit * 0.035 * near * Math.cos(across * 14),
      ];
    });
    neon.line(through(wave), row % 2 ? magenta : amber, unit * 0.04 * near, 0.1);
  }
}

/** @type {(neon: Neon, view: Frame, palette: Palette, side: number) => void} */
function paintHouses(neon, view, palette, side) {
  const { night, dusk, amber } = palette;
  for (let house = 0; house < HOUSES; house++) {
    const near = 0.77 * 1.33 ** (house - HOUSES + 1);
    const colour = partyColour(palette, house + side + 1);
    const wide = view.width * 0.15 * near;
    const tall = view.horizon * near * (0.52 + 0.12 * scatter(house + side));
    neon.at({ ...kerbOf(view, near), wide, tall }, () => {
      neon.fill(HOUSE, shade(neon.pen, -2, 0, [mix(mix(dusk, night, 0.4), colour, 0.2), night]));
      neon.line(HOUSE + LEDGES, colour, 0.012, 0.5);
      for (let pane = 0; pane < 9; pane++) {
        const isLit = scatter(house * 9 + pane + side * 0.3) > 0.45;
        neon.at({ x: 0.22 + 0.28 * (pane % 3), y: -0.12 - 0.54 * Math.floor(pane / 3) }, () =>
          neon.fill(WINDOW, isLit ? amber : night, isLit ? 0.33 : 0.7),
        );
      }
    });
  }
}

/** @type {(neon: Neon, view: Frame, palette: Palette, side: number) => void} */
function paintCrowd(neon, view, palette, side) {
  for (let person = 0; person < 30; person++) {
    const near = 0.16 * 1.066 ** person;
    const { x, y } = kerbOf(view, near);
    const wide = view.unit * near * (0.065 + 0.025 * scatter(person + side));
    neon.at({ x, y: y * 1.12, wide, turn: 0.2 * (scatter(person * 3 + side) - 0.5) }, () => {
      if (scatter(person + side + 0.4) > 0.5) {
        neon.line(RAISED_ARMS, palette.night, 0.2);
        neon.dot(0.74, -1.72, 0.14, partyColour(palette, person), 0.8);
      }
      neon.line(REVELLER, partyColour(palette, person), 0.08, 0.4);
      neon.fill(REVELLER, palette.night);
    });
  }
}

/** @type {Layer} */
function paintBunting(pen, { width, horizon, unit, hair }, palette) {
  const neon = new Neon(pen);
  for (const near of [0.3, 0.62, 1]) {
    const flags = Math.round((width / unit) * 9 * Math.min(2, 1 / near));
    const cord = Array.from({ length: flags + 1 }, (_, flag) => [
      width * (0.5 + Math.min(1, 2 * near) * (flag / flags - 0.5)),
      horizon * (1 - near * (0.98 - 0.16 * Math.sin((Math.PI * flag) / flags))),
    ]);
    neon.line(through(cord), palette.ink, hair * near, 0.3);
    for (const [flag, [x, y]] of cord.entries()) {
      const turn = 0.25 * Math.cos((Math.PI * flag) / flags);
      neon.at({ x, y, turn, wide: unit * 0.06 * near }, () =>
        neon.fill(PENNANT, partyColour(palette, flag), 0.55),
      );
    }
  }
}
