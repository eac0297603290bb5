// A ball's way across an Arcade court: the twin of `arcade/flight.py`, which explains it.

/** @import { Ball } from "../motion.js" */
/** @import { Court, Flight, PowerUp } from "./shots.js" */

import { BALL_RADIUS, ballY, clamp, crossingTick, HEIGHT, WIDTH } from "../motion.js";

export const [BUMPER_LENGTH, BUMPER_HEIGHT] = [7_000, 4_000];
export const GATE_REACH = 1_200;
const GAP_SPEED = 110;
const BEND_PAST_CENTRE = 8_000;
const MAX_SLOPE_PERCENT = 143;

const { abs, floor, max, min, sign } = Math;

/** @type {(ball: Ball, court: Court, bendPercent: number) => [string, Ball][]} */
export function turnsOf(ball, court, bendPercent) {
  const rebound = court.gap && offTheGate(ball, court.gap);
  if (rebound) return [["wall", rebound]];
  const glance = court.bumpers.length > 0 && offABumper(ball, court.bumpers);
  /** @type {[string, Ball][]} */
  const legs = glance ? [["bumper", glance]] : [];
  if (bendPercent) {
    const last = glance || ball;
    const leg = legFrom(last, tickAt(last, WIDTH / 2 + sign(last.vx) * BEND_PAST_CENTRE));
    const steepest = floor((abs(leg.vx) * MAX_SLOPE_PERCENT) / 100);
    const vy = leg.vy + sign(bendPercent) * floor(abs(leg.vx * bendPercent) / 100);
    legs.push(["slice", { ...leg, vy: clamp(vy, -steepest, steepest) }]);
  }
  return legs;
}

/** @type {(ball: Ball, gap: number) => Ball | null} */
function offTheGate(ball, gap) {
  const leg = legFrom(ball, tickAt(ball, WIDTH / 2 - sign(ball.vx) * GATE_REACH));
  const isThrough = abs(leg.y - gapCentre(gap, leg.tick)) <= floor(gap / 2);
  return isThrough ? null : { ...leg, vx: -leg.vx };
}

/** @type {(gap: number, tick: number) => number} */
export function gapCentre(gap, tick) {
  const span = HEIGHT - gap;
  const folded = (floor(span / 2) + GAP_SPEED * tick) % (2 * span);
  return floor(gap / 2) + min(folded, 2 * span - folded);
}

/** @type {(ball: Ball, bumpers: number[]) => Ball | null} */
function offABumper(ball, bumpers) {
  const ticks = [-1, 1].map((end) => tickAt(ball, WIDTH / 2 + end * BUMPER_LENGTH));
  const [near, far] = [min(...ticks), max(...ticks)];
  for (let tick = near; tick < far; tick += max(1, floor((far - near) / 8))) {
    const leg = legFrom(ball, tick);
    const height = floor(
      (BUMPER_HEIGHT * (BUMPER_LENGTH - abs(leg.x - WIDTH / 2))) / BUMPER_LENGTH,
    );
    const centre = bumpers.find((y) => abs(leg.y - y) <= height);
    if (centre === undefined) continue;
    const step = floor((ball.speed * 707) / 1000);
    return { ...leg, vx: sign(ball.vx) * step, vy: leg.y > centre ? step : -step };
  }
  return null;
}

/** @type {(legs: Ball[], powerUps: PowerUp[], radius: number) => [number, PowerUp][]} */
export function pickupsOf(legs, powerUps, radius) {
  return powerUps.flatMap((powerUp) => {
    const leg = legs.find((leg, index) => {
      const tick = tickAt(leg, powerUp.x);
      if (tick < leg.tick || tick > (legs[index + 1]?.tick ?? crossingTick(leg))) return false;
      const across = (ballY(leg, tick) - powerUp.y) * leg.vx;
      return across ** 2 <= (radius + BALL_RADIUS) ** 2 * (leg.vx ** 2 + leg.vy ** 2);
    });
    return leg ? [[tickAt(leg, powerUp.x), powerUp]] : [];
  });
}

/** @type {(ball: Ball, x: number) => number} */
function tickAt(ball, x) {
  return ball.tick - floor((ball.x - x) / ball.vx);
}

/** @type {(ball: Ball, tick: number) => Ball} */
function legFrom(ball, tick) {
  const span = HEIGHT - 2 * BALL_RADIUS;
  const bounces = floor((ball.y - BALL_RADIUS + ball.vy * (tick - ball.tick)) / span);
  const [x, vy] = [ball.x + ball.vx * (tick - ball.tick), bounces % 2 ? -ball.vy : ball.vy];
  return { ...ball, tick, x, y: ballY(ball, tick), vy };
}

/** @param {Flight} flight */
export const lastLeg = ({ legs }) => legs[legs.length - 1];
