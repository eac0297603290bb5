// Draws one frame of the match: paddles, ball, trail, countdown and sparks.

/** @import { Surface } from "#arcade/surface.js" */
/** @import { Court } from "./court.js" */
/** @import { Cue, View } from "./view-model.js" */

import { gettext } from "#arcade/i18n.js";
import { Sparks } from "#arcade/sparks.js";
import { glow } from "#arcade/surface.js";
import { BALL_RADIUS, HEIGHT, LINES, WIDTH } from "./rules.js";
import { PADDLE_WIDTH } from "./view-model.js";

export const PADDLE_X = [
  LINES[0] - BALL_RADIUS - PADDLE_WIDTH / 2,
  LINES[1] + BALL_RADIUS + PADDLE_WIDTH / 2,
];
const SERVE_ARROW = new Path2D("M2200 -900l900 900l-900 900m1300 -1800l900 900l-900 900");
/** A short trail is always drawn, because it shows which way the ball is going. */
const MIN_TRAIL = 0.25;

/**
 * What Arcade draws besides, in court units.
 * @typedef {{ drawUnder: () => void, drawOver: () => void }} Layer
 */

export class Scene {
  sparks = new Sparks();
  #recoil = [0, 0, 0, 0];
  #travelled = 0;
  /** The index of the ball's colour: the side that last hit it, or 2 before the first hit. */
  #owner = 2;
  /** @type {string[]} */ #colours = [];
  /** @type {HTMLCanvasElement[]} */ #glows = [];
  #surface;
  #court;
  #seats;

  /**
   * @param {Surface} surface
   * @param {Court} court
   * @param {number[]} seats This browser's.
   */
  constructor(surface, court, seats) {
    this.#surface = surface;
    this.#court = court;
    this.#seats = seats;
  }

  /** @type {(view: View, seconds: number, layer?: Layer) => void} */
  draw(view, seconds, layer) {
    const { pen, calm, plain, detail } = this.#surface;
    this.#followPalette();
    this.sparks.share = detail.particles;
    this.sparks.advance(seconds);
    this.#recoil = this.#recoil.map((recoil) => recoil * Math.exp(-12 * seconds));
    for (const cue of view.cues) this.#react(cue, view.heat);
    if (view.serve) this.#owner = 2;
    if (!calm) this.#travelled += seconds * (0.5 + 2 * view.heat);

    this.#court.draw(this.#travelled);
    const { a, b, c, d, e, f } = this.#court.matrix;
    const [shakeX, shakeY] = calm ? [0, 0] : this.sparks.shakeOffset;
    pen.setTransform(a, b, c, d, e, f);
    pen.translate(shakeX, shakeY);
    layer?.drawUnder();
    pen.globalCompositeOperation = "lighter";
    this.#drawTrail(view.trail);
    this.sparks.draw(pen, 200, calm || plain);
    pen.globalCompositeOperation = "source-over";
    for (const [seat, y] of view.paddles.entries()) this.#drawPaddle(seat, y, view.halves[seat]);
    if (view.paddles.length > 2) this.#drawZones(view);
    if (view.trail.length > 0) this.#drawBall(view.trail[0]);
    layer?.drawOver();
    if (view.serve) this.#drawServe(view, view.serve);
  }

  #followPalette() {
    const { cyan, magenta, amber } = this.#surface.palette;
    if (this.#colours[0] === cyan && this.#colours[1] === magenta && this.#colours[2] === amber)
      return;
    this.#colours = [cyan, magenta, amber];
    this.#glows = this.#colours.map(glow);
  }

  /** @type {(cue: Cue, heat: number) => void} */
  #react({ kind, seat, x, y }, heat) {
    const { sparks } = this;
    if (kind === "return") {
      const at = { x, y, colour: this.#colours[seat % 2] };
      const speed = 40_000 + 40_000 * heat;
      sparks.burst(at, { count: 16 + 20 * heat, speed, toward: seat * Math.PI, spread: 2.4 });
      sparks.ring(at, 4_000);
      sparks.shake(300 + 700 * heat);
      [this.#owner, this.#recoil[seat]] = [seat % 2, 1];
    } else if (kind === "point") {
      const at = { x, y, colour: this.#colours[seat] };
      sparks.burst(at, { count: 110, speed: 130_000, toward: (1 - seat) * Math.PI, spread: 3 });
      sparks.ring(at, 26_000);
      sparks.ring(at, 14_000);
      sparks.shake(2_400);
    } else if (kind === "wall") {
      const toward = (y === 0 ? 0.5 : -0.5) * Math.PI;
      const at = { x, y, colour: this.#colours[2] };
      sparks.burst(at, { count: 9, speed: 28_000, toward, spread: 2.6 });
      sparks.ring(at, 1_800);
    } else if (kind === "serve") {
      sparks.ring({ x, y, colour: this.#colours[2] }, 7_000);
    }
  }

  /** @param {View["trail"]} trail */
  #drawTrail(trail) {
    const { pen, detail } = this.#surface;
    const length = Math.ceil(trail.length * Math.max(MIN_TRAIL, detail.particles));
    pen.strokeStyle = this.#colours[this.#owner];
    pen.lineCap = "butt";
    for (let index = 1; index < length; index++) {
      const left = 1 - index / length;
      pen.globalAlpha = 0.75 * left * left;
      pen.lineWidth = BALL_RADIUS * (0.4 + 1.6 * left);
      pen.beginPath();
      pen.moveTo(trail[index - 1].x, trail[index - 1].y);
      pen.lineTo(trail[index].x, trail[index].y);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /** @param {{ x: number, y: number }} ball */
  #drawBall({ x, y }) {
    const { pen, palette, detail } = this.#surface;
    const halo = 5 * BALL_RADIUS;
    if (detail.hasGlow) {
      pen.drawImage(this.#glows[this.#owner], x - halo, y - halo, 2 * halo, 2 * halo);
    }
    pen.fillStyle = palette.ink;
    pen.beginPath();
    pen.arc(x, y, BALL_RADIUS, 0, 2 * Math.PI);
    pen.fill();
  }

  /** @type {(seat: number, y: number, half: number) => void} */
  #drawPaddle(seat, y, half) {
    const { pen, palette, detail } = this.#surface;
    const recoil = this.#recoil[seat];
    const side = seat % 2;
    const x = PADDLE_X[side] + (side ? 600 : -600) * recoil;
    const [haloX, haloY] = [3_600 + 2_400 * recoil, 1.5 * half + 2_500];
    if (detail.hasGlow) {
      pen.drawImage(this.#glows[side], x - haloX, y - haloY, 2 * haloX, 2 * haloY);
    }
    for (const inset of [0, 400 - 300 * recoil]) {
      const width = PADDLE_WIDTH - 2 * inset;
      pen.fillStyle = inset ? palette.ink : this.#colours[side];
      pen.beginPath();
      pen.roundRect(x - width / 2, y - half + inset, width, 2 * (half - inset), width / 2);
      pen.fill();
    }
  }

  /**
   * In doubles, marks the border between the teammates' zones, and the player's own paddle.
   * @param {View} view
   */
  #drawZones({ paddles }) {
    const { pen, palette } = this.#surface;
    pen.fillStyle = `${palette.ink}80`;
    for (const x of [0, LINES[1]]) pen.fillRect(x, HEIGHT / 2 - 80, LINES[0], 160);
    pen.fillStyle = palette.amber;
    for (const seat of this.#seats) {
      const [x, inward] = seat % 2 ? [WIDTH - 800, -1] : [800, 1];
      pen.beginPath();
      pen.moveTo(x, paddles[seat] - 900);
      pen.lineTo(x, paddles[seat] + 900);
      pen.lineTo(x + 1_300 * inward, paddles[seat]);
      pen.fill();
    }
  }

  /** @type {(view: View, serve: NonNullable<View["serve"]>) => void} */
  #drawServe({ paddles, score, isMatchPoint }, { count, progress, ball }) {
    const { pen, calm, palette } = this.#surface;
    pen.save();
    pen.translate(ball.x, ball.y);
    pen.rotate(Math.atan2(ball.vy, ball.vx));
    pen.strokeStyle = palette.amber;
    pen.lineWidth = 320;
    pen.lineJoin = "round";
    pen.stroke(SERVE_ARROW);
    pen.restore();

    const centre = { x: WIDTH / 2, y: HEIGHT / 2 };
    const size = 11_000 * (calm ? 1 : 1 + 0.35 * (1 - progress) ** 4);
    this.#court.write(String(count), centre, -12_500, size, palette.ink);
    if (isMatchPoint) {
      this.#court.write(gettext("Match point"), centre, 11_000, 3_200, palette.amber);
    }
    if (this.#seats.length === 1 && score.every((points) => points === 0)) {
      const [seat] = this.#seats;
      const beside = { x: LINES[seat % 2] + (seat % 2 ? -6_000 : 6_000), y: paddles[seat] };
      this.#court.write(gettext("You"), beside, 0, 2_400, this.#colours[seat % 2]);
    }
  }
}
