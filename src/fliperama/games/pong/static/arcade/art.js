// The pictures of Arcade's courts and power-ups, in court units.

/** @import { Palette } from "#arcade/surface.js" */
/** @import { Court } from "./shots.js" */

import { BALL_RADIUS, HEIGHT, LINES, WIDTH } from "../motion.js";
import { BUMPER_HEIGHT, BUMPER_LENGTH, GATE_REACH, gapCentre } from "./flight.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const [X, Y, TURN] = [WIDTH / 2, HEIGHT / 2, 2 * Math.PI];

/** Outlines in a box from -10 to 10. @type {Record<string, Path2D>} */
const ICONS = {
  big: new Path2D("M0 -8V8M-4 -4L0 -8L4 -4M-4 4L0 8L4 4"),
  shield: new Path2D("M0 -7L6 -5V0Q6 5 0 8Q-6 5 -6 0V-5Z"),
  battery: new Path2D("M2 -8L-5 1H0L-2 8L5 -1H0Z"),
  fog: new Path2D("M-7 -4q3.5 -3 7 0t7 0M-7 0.5q3.5 -3 7 0t7 0M-7 5q3.5 -3 7 0t7 0"),
  double: new Path2D("M-8 -1l5 5M-3 -1l-5 5M1 -3q0 -3 3 -3t3 3q0 2 -6 8h6.5"),
};

/** The open court keeps Classic's sunset. @type {Record<string, (pen: Pen, palette: Palette) => void>} */
export const FLOORS = {
  pinball(pen, palette) {
    wash(pen, `${palette.magenta}48`, palette);
    pen.fillStyle = `${palette.amber}12`;
    for (let ray = 0; ray < 16; ray++) {
      pen.beginPath();
      pen.moveTo(X, Y);
      pen.arc(X, Y, WIDTH, (ray * TURN) / 16, ((ray + 0.5) * TURN) / 16);
      pen.fill();
    }
    pen.strokeStyle = `${palette.amber}38`;
    pen.lineWidth = 160;
    for (let lamp = 0; lamp < 28; lamp++) {
      const angle = (lamp * TURN) / 28;
      circle(pen, X + 36_000 * Math.cos(angle), Y + 22_500 * Math.sin(angle), 1_100);
    }
  },

  gate(pen, palette) {
    wash(pen, `${palette.cyan}38`, palette);
    pen.strokeStyle = `${palette.cyan}28`;
    pen.lineWidth = 200;
    for (const end of [-1, 1]) {
      for (let trace = -4; trace <= 4; trace++) {
        const [y, run] = [Y + trace * 4_200, 9_000 + 5_000 * Math.abs(trace % 3)];
        const [tipX, tipY] = [X + end * (run + 19_000), y + trace * 1_700];
        const knee = X + end * (run + 1_700 * Math.abs(trace));
        pen.stroke(new Path2D(`M${X} ${y}H${X + end * run}L${knee} ${tipY}H${tipX}`));
        circle(pen, tipX + end * 700, tipY, 700);
      }
    }
  },

  vault(pen, palette) {
    wash(pen, `${palette.amber}34`, palette);
    pen.strokeStyle = `${palette.amber}2c`;
    pen.lineWidth = 420;
    for (const radius of [3_000, 9_000, 19_000, 24_000]) circle(pen, X, Y, radius);
    for (let bolt = 0; bolt < 18; bolt++) {
      const [dx, dy] = [Math.cos((bolt * TURN) / 18), Math.sin((bolt * TURN) / 18)];
      circle(pen, X + 21_500 * dx, Y + 21_500 * dy, 800);
      const spoke = `M${X + 3_000 * dx} ${Y + 3_000 * dy}l${10_500 * dx} ${10_500 * dy}`;
      if (bolt % 3 === 0) pen.stroke(new Path2D(spoke));
    }
  },
};

/**
 * Draws what stands on a court. Each shape ends a ball's radius short of where the ball turns.
 * @param {Pen} pen
 * @param {Palette} palette
 * @param {{ court: Court, tick: number, mouth: number, isAlone?: boolean }} scene
 */
export function drawObstacles(pen, palette, { court, tick, mouth, isAlone }) {
  const shapes = new Path2D();
  for (const y of court.bumpers) {
    const [along, up] = [BUMPER_LENGTH - 2 * BALL_RADIUS, BUMPER_HEIGHT - BALL_RADIUS];
    for (const size of [1, 0.45]) {
      const [dx, dy] = [along * size, up * size];
      shapes.addPath(new Path2D(`M${X - dx} ${y}L${X} ${y - dy}L${X + dx} ${y}L${X} ${y + dy}Z`));
    }
  }
  /** @type {(x: number, width: number, centre: number, opening: number) => void} */
  const wall = (x, width, centre, opening) => {
    const [top, bottom] = [centre - opening / 2 - BALL_RADIUS, centre + opening / 2 + BALL_RADIUS];
    if (top > 0) shapes.rect(x, 0, width, top);
    if (bottom < HEIGHT) shapes.rect(x, bottom, width, HEIGHT - bottom);
  };
  const half = GATE_REACH - BALL_RADIUS + 200;
  if (court.gap) wall(X - half, 2 * half, gapCentre(court.gap, tick), court.gap);
  const depth = LINES[0] - BALL_RADIUS;
  for (const x of [0, WIDTH - depth]) wall(x, depth, Y, mouth);
  if (isAlone) shapes.rect(WIDTH - depth, 0, depth, HEIGHT);
  pen.fillStyle = `${palette.amber}50`;
  pen.strokeStyle = palette.amber;
  pen.lineWidth = 280;
  pen.lineJoin = "round";
  pen.fill(shapes);
  pen.stroke(shapes);
}

/** Draws around the origin, with a radius of 14. @type {(pen: Pen, palette: Palette, power: string) => void} */
export function drawPowerUp(pen, palette, power) {
  pen.beginPath();
  pen.arc(0, 0, 13, 0, TURN);
  pen.fillStyle = palette.night;
  pen.fill();
  pen.lineCap = pen.lineJoin = "round";
  pen.lineWidth = 1.8;
  pen.strokeStyle = palette.amber;
  pen.stroke();
  pen.strokeStyle = palette.ink;
  pen.stroke(ICONS[power]);
}

/** @type {(pen: Pen, colour: string, palette: Palette) => void} */
function wash(pen, colour, { night }) {
  const light = pen.createRadialGradient(X, Y, 0, X, Y, 0.55 * WIDTH);
  light.addColorStop(0, colour);
  light.addColorStop(1, `${night}00`);
  for (const fill of [night, light]) {
    pen.fillStyle = fill;
    pen.fillRect(0, 0, WIDTH, HEIGHT);
  }
}

/** @type {(pen: Pen, x: number, y: number, radius: number) => void} */
function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.stroke();
}
