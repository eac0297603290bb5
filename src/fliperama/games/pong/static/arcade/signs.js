// Draws what lets a player read the game: meters, a slice's bend, a smash's line, the fog.

/** @import { Surface } from "#arcade/surface.js" */
/** @import { View } from "../view-model.js" */
/** @import { ArcadeView } from "./view-model.js" */

import { BALL_RADIUS, ballY, crossingTick, HEIGHT, LINES, WIDTH } from "../motion.js";
import { PADDLE_X } from "../scene.js";
import { isSmash } from "./shots.js";
import { HEARTBEAT_TICKS } from "./view-model.js";

/** @typedef {(surface: Surface, view: View, seen: ArcadeView) => void} Sign */

const CHEVRONS = new Path2D("M-1500 1200l1500 1300l1500 -1300M-1500 3000l1500 1300l1500 -1300");
const [FOG_HALF, FOG_EDGE] = [17_000, 0.1];
const FOG_FADE_TICKS = 10;
const TURN = 2 * Math.PI;

/** At match point the floor goes dark, and the border beats. @type {Sign} */
export function drawTension({ pen, palette, calm }, { time }, { isMatchPoint }) {
  if (!isMatchPoint) return;
  pen.fillStyle = `${palette.night}a0`;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  const beat = calm ? 0.4 : (1 - ((time / HEARTBEAT_TICKS) % 1)) ** 2;
  pen.strokeStyle = palette.amber;
  pen.lineWidth = 500 + 1_000 * beat;
  pen.strokeRect(0, 0, WIDTH, HEIGHT);
}

/** Chevrons stand where a slice will bend, and point the way that it will. @type {Sign} */
export function drawBend({ pen, palette }, { time }, { flight }) {
  const bend = flight.turns.at(-1) === "slice" && flight.legs.at(-1);
  if (!bend || time > bend.tick + 10) return;
  pen.save();
  pen.translate(bend.x, bend.y);
  pen.scale(1, flight.spin);
  pen.strokeStyle = palette.ink;
  pen.lineWidth = 480;
  pen.lineJoin = pen.lineCap = "round";
  pen.stroke(CHEVRONS);
  pen.beginPath();
  pen.arc(0, 0, 1.2 * BALL_RADIUS, 0, TURN);
  pen.lineWidth = 200;
  pen.stroke();
  pen.restore();
}

/** A smash's line, and the stripes within which a press counters it. @type {Sign} */
export function drawSmash({ pen, palette }, { time }, { arcade, flight, counter }) {
  if (!counter) return;
  const [ball] = flight.legs;
  const arrival = crossingTick(ball);
  pen.save();
  pen.strokeStyle = `${palette.amber}b0`;
  pen.lineWidth = 260;
  pen.setLineDash([900, 900]);
  pen.beginPath();
  for (let tick = arrival; tick >= Math.max(time, ball.tick); tick -= 0.5) {
    pen.lineTo(ball.x + ball.vx * (tick - ball.tick), ballY(ball, tick));
  }
  pen.stroke();
  pen.setLineDash([]);

  const from = ball.x + ball.vx * (arrival - arcade.terms.counterTicks - ball.tick);
  const line = LINES[counter.seat % 2];
  pen.beginPath();
  pen.rect(from, 0, line - from, HEIGHT);
  pen.clip();
  pen.globalAlpha = { open: 0.3, taken: 0.5, spoilt: 0.08 }[counter.phase];
  pen.strokeStyle = palette.amber;
  pen.lineWidth = 500;
  pen.stroke();
  pen.beginPath();
  for (let x = -HEIGHT; x < WIDTH; x += 4_500) {
    pen.moveTo(x, HEIGHT);
    pen.lineTo(x + HEIGHT, 0);
  }
  pen.stroke();
  pen.restore();
}

/** A smash burns, and a slice spins. @type {Sign} */
export function drawBallMarks({ pen, palette, calm }, { time, trail, serve }, { flight }) {
  const [ball] = trail;
  if (!ball || serve) return;
  pen.lineCap = "round";
  pen.lineWidth = 300;
  if (isSmash(flight)) {
    const held = Math.max(0, (flight.legs[0].tick - time) / (flight.legs[0].tick - flight.tick));
    pen.strokeStyle = palette.amber;
    pen.beginPath();
    pen.arc(ball.x, ball.y, BALL_RADIUS + 500 + 7_000 * held, 0, TURN);
    pen.stroke();
    pen.lineWidth = BALL_RADIUS;
    pen.beginPath();
    for (const { x, y } of trail.slice(1, 9)) pen.lineTo(x, y);
    pen.stroke();
  } else if (flight.spin) {
    pen.strokeStyle = palette.ink;
    for (const half of [0, 0.5]) {
      const angle = (half + (calm ? 0 : (flight.spin * time) / 24)) * TURN;
      pen.beginPath();
      pen.arc(ball.x, ball.y, 2 * BALL_RADIUS, angle, angle + TURN / 4);
      pen.stroke();
    }
  }
}

/** @type {Sign} */
export function drawFog({ pen, palette }, { time }, { flight }) {
  const left = crossingTick(flight.legs[flight.legs.length - 1]) - time;
  if (!flight.isFoggy || left <= 0) return;
  const bank = pen.createLinearGradient(WIDTH / 2 - FOG_HALF, 0, WIDTH / 2 + FOG_HALF, 0);
  for (const stop of [0, 1]) bank.addColorStop(stop, `${palette.dusk}00`);
  for (const stop of [FOG_EDGE, 1 - FOG_EDGE]) bank.addColorStop(stop, palette.dusk);
  pen.save();
  pen.globalAlpha *= Math.min(1, left / FOG_FADE_TICKS, (time - flight.tick) / FOG_FADE_TICKS);
  pen.fillStyle = bank;
  pen.fillRect(WIDTH / 2 - FOG_HALF, 200, 2 * FOG_HALF, HEIGHT - 400);
  pen.strokeStyle = `${palette.ink}28`;
  pen.lineWidth = 500;
  pen.lineCap = "round";
  for (let row = 1; row < 9; row++) {
    const x = WIDTH / 2 - 13_000 + (row % 2) * 2_000;
    pen.stroke(new Path2D(`M${x} ${row * 6_000}q3000 -1800 6000 0t6000 0t6000 0t6000 0`));
  }
  pen.restore();
}

/** Each seat's meter behind its paddle, its shield, and the spikes of an armed smash. @type {Sign} */
export function drawKits({ pen, palette }, { paddles, halves }, { arcade, armed, counter }) {
  const { terms } = arcade;
  for (const [seat, kit] of arcade.kits.entries()) {
    const [end, y, half] = [seat % 2, paddles[seat], halves[seat]];
    const forward = end ? -1 : 1;
    pen.lineWidth = 200;
    pen.strokeStyle = palette.ink;
    pen.fillStyle = kit.meter === terms.meter ? palette.amber : palette.ink;
    // In doubles, the mark of the player's own paddle has the place beside its middle.
    const first = y + (paddles.length > 2 ? (seat < 2 ? 1_900 : -5_500) : -900 * (terms.meter - 1));
    for (let pip = 0; pip < terms.meter; pip++) {
      pen.beginPath();
      pen.arc(end * WIDTH + forward * 1_500, first + 1_800 * pip, 650, 0, TURN);
      if (pip < kit.meter) pen.fill();
      else pen.stroke();
    }
    pen.fillStyle = pen.strokeStyle = palette.amber;
    if (kit.hasShield) {
      const length = paddles.length > 2 ? HEIGHT / 2 : HEIGHT;
      for (let at = 600; at < length; at += 2_700) {
        pen.fillRect(PADDLE_X[end] - 300, (seat < 2 ? 0 : length) + at, 600, 1_500);
      }
    }
    if (counter?.seat === seat && counter.phase === "taken") {
      const reach = (half * terms.counterPercent) / 100;
      pen.fillRect(PADDLE_X[end] - 750, y - reach, 1_500, 2 * reach);
    }
    if (!armed[seat]) continue;
    const face = LINES[end] - forward * BALL_RADIUS;
    pen.beginPath();
    for (let point = 0; point <= 8; point++) {
      pen.lineTo(face + forward * (point % 2) * 1_900, y + half * (point / 4 - 1));
    }
    pen.fill();
  }
}
