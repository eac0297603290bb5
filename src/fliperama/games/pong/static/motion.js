// How the ball and the paddles move: the twin of `motion.py`, which explains it.

export const TICKS_PER_SECOND = 60;
export const WIDTH = 96_000;
export const HEIGHT = 54_000;
export const BALL_RADIUS = 750;
export const LINES = [5_000, WIDTH - 5_000];
export const PADDLE_SPEED = 950;
const MIN_SLOPE = 35;
const MAX_SLOPE = 520;

/**
 * @typedef {{ tick: number, x: number, y: number, vx: number, vy: number, speed: number }} Ball
 * @typedef {{ tick: number, y: number, target: number, moves: number[][] }} Paddle
 */

const { abs, floor, max, min } = Math;

/** @type {(tick: number, end: number, y: number, offset: number, reach: number, speed: number) => Ball} */
export function launch(tick, end, y, offset, reach, speed) {
  const slope = MIN_SLOPE + floor(((MAX_SLOPE - MIN_SLOPE) * abs(offset)) / reach);
  const vx = floor((speed * (1_000_000 - slope * slope)) / (1_000_000 + slope * slope));
  const vy = floor((speed * 2_000 * slope) / (1_000_000 + slope * slope));
  return { tick, x: LINES[end], y, vx: end ? -vx : vx, vy: offset < 0 ? -vy : vy, speed };
}

/** @type {(ball: Ball) => number} */
export function side(ball) {
  return ball.vx > 0 ? 1 : 0;
}

/** @type {(ball: Ball) => number} */
export function crossingTick(ball) {
  const distance = abs(LINES[side(ball)] - ball.x);
  const step = abs(ball.vx);
  return ball.tick + floor((distance + step - 1) / step);
}

/** @type {(ball: Ball, tick: number) => number} */
export function ballY(ball, tick) {
  const span = HEIGHT - 2 * BALL_RADIUS;
  const folded = abs(ball.y - BALL_RADIUS + ball.vy * (tick - ball.tick)) % (2 * span);
  return BALL_RADIUS + min(folded, 2 * span - folded);
}

/** @type {(paddle: Paddle, tick: number) => number} */
export function paddleY(paddle, tick) {
  const settled = settle(paddle, tick);
  return approach(settled.y, settled.target, tick - settled.tick);
}

/** @type {(paddle: Paddle, tick: number) => Paddle} */
export function settle(paddle, tick) {
  let [since, y, target, done] = [paddle.tick, paddle.y, paddle.target, 0];
  for (const [moveTick, moveTarget] of paddle.moves) {
    if (moveTick >= tick) break;
    y = approach(y, target, moveTick - since);
    [since, target, done] = [moveTick, moveTarget, done + 1];
  }
  return { tick: since, y, target, moves: paddle.moves.slice(done) };
}

/** @type {(y: number, target: number, ticks: number) => number} */
export function approach(y, target, ticks) {
  const reach = PADDLE_SPEED * max(0, ticks);
  return clamp(target, y - reach, y + reach);
}

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
  return max(low, min(high, value));
}

/** @type {(random: number) => number} */
export function nextRandom(random) {
  return (random * 48_271) % 2_147_483_647;
}
