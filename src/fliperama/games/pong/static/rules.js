// The rules of Pong: the twin of `rules.py`, which explains them. Read the two side by side.

/** @import { Decision, Input, Setup } from "#arcade/match/game.js" */

export const TICKS_PER_SECOND = 60;
export const WIDTH = 96_000;
export const HEIGHT = 54_000;
export const BALL_RADIUS = 750;
export const LINES = [5_000, WIDTH - 5_000];

export const PADDLE_SPEED = 950;
const PADDLE_HALF = 5_000;
const MIN_HALF = 1_500;
const SHRINK_AFTER = 10;
const SHRINK_STEP = 175;
export const KEPT_TICKS = 30;

export const COUNTDOWN_TICKS = 180;
const SERVE_SPEEDS = [620, 800, 1_050];
const FASTEST_CROSSING_MS = 650;
const MIN_SLOPE = 35;
const MAX_SLOPE = 520;

/**
 * @typedef {{ tick: number, x: number, y: number, vx: number, vy: number, speed: number }} Ball
 * @typedef {{ tick: number, y: number, target: number, moves: number[][] }} Paddle
 *
 * @typedef {object} SeatStats
 * @property {number} points
 * @property {number} returns
 * @property {number} misses
 * @property {number} longestRally
 * @property {number} fastest
 *
 * @typedef {object} State
 * @property {number} random
 * @property {number} goal
 * @property {number} serveSpeed
 * @property {number} topSpeed
 * @property {Ball} ball
 * @property {Ball} lastBall
 * @property {Paddle[]} paddles
 * @property {number} rally
 * @property {SeatStats[]} tallies
 * @property {number} paddlePercent
 */

const { abs, floor, max, min } = Math;

/** @type {(setup: Setup, seed: number) => State} */
export function start(setup, seed) {
  const seats = setup.delaysMs.length;
  const slowest = [0, 1].map((team) => max(...setup.delaysMs.filter((_, s) => s % 2 === team)));
  const crossingMs = FASTEST_CROSSING_MS + slowest[0] + slowest[1];
  const pace = setup.options.ball_percent ?? 100;
  const speed = floor((SERVE_SPEEDS[setup.options.speed] * pace) / 100);
  const random = nextRandom(nextRandom(seed + 1));
  const ball = serve(random, COUNTDOWN_TICKS, speed);
  const homes = setup.delaysMs.map((_, seat) => (zone(seats, seat)[0] + zone(seats, seat)[1]) / 2);
  const tally = { points: 0, returns: 0, misses: 0, longestRally: 0, fastest: 0 };
  return {
    random,
    goal: setup.options.points,
    serveSpeed: speed,
    topSpeed: floor(((LINES[1] - LINES[0]) * 10 * pace) / (crossingMs * TICKS_PER_SECOND)),
    ball,
    lastBall: ball,
    paddles: homes.map((y) => ({ tick: 0, y, target: y, moves: [] })),
    rally: 0,
    tallies: homes.map(() => tally),
    paddlePercent: setup.options.paddle_percent ?? 100,
  };
}

/** @type {(state: State, inputs: Input[], frontiers: number[]) => [State, Decision[]]} */
export function advance(state, inputs, frontiers) {
  const paddles = state.paddles.map((paddle, seat) => {
    const moves = inputs.filter((input) => input[0] === seat).map((input) => input.slice(1));
    return { ...paddle, moves: paddle.moves.concat(moves) };
  });
  let next = { ...state, paddles };
  const decisions = [];
  while (ranks(next) === null && crossingTick(next.ball) <= frontiers[defender(next)]) {
    const [crossed, decision] = cross(next);
    next = crossed;
    decisions.push(decision);
  }
  return [next, decisions];
}

/** @type {(state: State, seat: number) => number | null} */
export function nextWake(state, seat) {
  return ranks(state) === null && seat === defender(state) ? crossingTick(state.ball) : null;
}

/** @type {(state: State) => number[] | null} */
export function ranks(state) {
  if (state.tallies.every((tally) => tally.points < state.goal)) return null;
  return state.tallies.map((tally) => (tally.points === state.goal ? 1 : 2));
}

/** @type {(state: State) => [State, Decision]} */
function cross(state) {
  const seat = defender(state);
  const tick = crossingTick(state.ball);
  const y = ballY(state.ball, tick);
  const paddle = settle(state.paddles[seat], tick - KEPT_TICKS);
  const half = paddleHalf(state);
  const offset = y - confine(state, seat, paddleY(paddle, tick));
  const paddles = state.paddles.map((other, s) => (s === seat ? paddle : other));
  const next = { ...state, paddles, lastBall: state.ball };
  if (abs(offset) <= half + BALL_RADIUS) {
    return [hit(next, seat, tick, y, offset), { kind: "return", seat, time: tick, value: y }];
  }
  return [miss(next, seat, tick), { kind: "point", seat: 1 - (seat % 2), time: tick, value: y }];
}

/** @type {(state: State, seat: number, tick: number, y: number, offset: number) => State} */
function hit(state, seat, tick, y, offset) {
  const speed = min(state.ball.speed + floor(state.ball.speed / 16), state.topSpeed);
  const reach = paddleHalf(state) + BALL_RADIUS;
  const slope = MIN_SLOPE + floor(((MAX_SLOPE - MIN_SLOPE) * abs(offset)) / reach);
  const vx = floor((speed * (1_000_000 - slope * slope)) / (1_000_000 + slope * slope));
  const vy = floor((speed * 2_000 * slope) / (1_000_000 + slope * slope));
  const ball = {
    tick,
    x: LINES[seat % 2],
    y,
    vx: seat % 2 ? -vx : vx,
    vy: offset < 0 ? -vy : vy,
    speed,
  };
  const tallies = [...state.tallies];
  const tally = tallies[seat];
  tallies[seat] = {
    ...tally,
    returns: tally.returns + 1,
    longestRally: max(tally.longestRally, state.rally + 1),
    fastest: max(tally.fastest, speed),
  };
  return { ...state, ball, rally: state.rally + 1, tallies };
}

/** @type {(state: State, seat: number, tick: number) => State} */
function miss(state, seat, tick) {
  const tallies = [...state.tallies];
  tallies[seat] = { ...tallies[seat], misses: tallies[seat].misses + 1 };
  for (let scorer = 1 - (seat % 2); scorer < tallies.length; scorer += 2) {
    tallies[scorer] = { ...tallies[scorer], points: tallies[scorer].points + 1 };
  }
  const random = nextRandom(state.random);
  const ball = serve(random, tick + COUNTDOWN_TICKS, state.serveSpeed);
  return { ...state, random, ball, rally: 0, tallies };
}

/** @type {(random: number, tick: number, speed: number) => Ball} */
function serve(random, tick, speed) {
  const step = floor((speed * 707) / 1000);
  const vx = random & 256 ? step : -step;
  const vy = random & 512 ? step : -step;
  return { tick, x: WIDTH / 2, y: HEIGHT / 2, vx, vy, speed };
}

/** @type {(state: State) => number} */
export function defender({ ball, paddles }) {
  const isLow = paddles.length > 2 && ballY(ball, crossingTick(ball)) >= HEIGHT / 2;
  return side(ball) + (isLow ? 2 : 0);
}

/** @type {(ball: Ball) => number} */
function side(ball) {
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

/** @type {(seats: number, seat: number) => number[]} */
function zone(seats, seat) {
  const length = (2 * HEIGHT) / seats;
  return [floor(seat / 2) * length, (floor(seat / 2) + 1) * length];
}

/** @type {(state: State, seat: number, y: number) => number} */
export function confine(state, seat, y) {
  const [[top, bottom], half] = [zone(state.paddles.length, seat), paddleHalf(state)];
  return clamp(y, top + half, bottom - half);
}

/** @type {(state: State) => number} */
export function paddleHalf(state) {
  let half = max(MIN_HALF, PADDLE_HALF - SHRINK_STEP * max(0, state.rally - SHRINK_AFTER));
  half = floor((half * state.paddlePercent) / 100);
  return state.paddles.length > 2 ? floor((half * 7) / 10) : half;
}

/** @type {(paddle: Paddle, tick: number) => number} */
export function paddleY(paddle, tick) {
  const settled = settle(paddle, tick);
  return approach(settled.y, settled.target, tick - settled.tick);
}

/** @type {(paddle: Paddle, tick: number) => Paddle} */
function settle(paddle, tick) {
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
function nextRandom(random) {
  return (random * 48_271) % 2_147_483_647;
}
