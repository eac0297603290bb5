// The rules of Pong: the twin of `rules.py`, which explains them. Read the two side by side.

/** @import { Decision, Input, Setup } from "#arcade/match/game.js" */
/** @import { Arcade } from "./arcade/shots.js" */
/** @import { Ball, Paddle } from "./motion.js" */

import { lastLeg } from "./arcade/flight.js";
import * as shots from "./arcade/shots.js";
import {
  BALL_RADIUS,
  ballY,
  clamp,
  crossingTick,
  HEIGHT,
  LINES,
  launch,
  nextRandom,
  paddleY,
  settle,
  side,
  TICKS_PER_SECOND,
  WIDTH,
} from "./motion.js";

export * from "./motion.js";

export const BUTTON = HEIGHT + 1;
const PADDLE_HALF = 5_000;
const MIN_HALF = 1_500;
const SHRINK_AFTER = 10;
const SHRINK_STEP = 175;
export const KEPT_TICKS = 30;

export const COUNTDOWN_TICKS = 180;
const SERVE_SPEEDS = [620, 800, 1_050];
const FASTEST_CROSSING_MS = 650;

/**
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
 * @property {Arcade} [arcade]
 */

const { abs, floor, max, min } = Math;

/** @type {(setup: Setup, seed: number) => State} */
export function start(setup, seed) {
  const seats = setup.delaysMs.length;
  const terms = /** @type {shots.Terms | null} */ (setup.material);
  const options = { ...setup.options, ...terms?.options };
  const slowest = [0, 1].map((end) => max(0, ...setup.delaysMs.filter((_, s) => s % 2 === end)));
  const crossingMs = FASTEST_CROSSING_MS + slowest[0] + slowest[1];
  const pace = options.ball_percent ?? 100;
  const speed = floor((SERVE_SPEEDS[options.speed] * pace) / 100);
  const random = nextRandom(nextRandom(seed + 1));
  const ball = serve(random, COUNTDOWN_TICKS, speed, seats);
  const homes = setup.delaysMs.map((_, seat) => (zone(seats, seat)[0] + zone(seats, seat)[1]) / 2);
  const tally = { points: 0, returns: 0, misses: 0, longestRally: 0, fastest: 0 };
  return {
    random,
    goal: options.points,
    serveSpeed: speed,
    topSpeed: floor(((LINES[1] - LINES[0]) * 10 * pace) / (crossingMs * TICKS_PER_SECOND)),
    ball,
    lastBall: ball,
    paddles: homes.map((y) => ({ tick: 0, y, target: y, moves: [] })),
    rally: 0,
    tallies: homes.map(() => tally),
    paddlePercent: options.paddle_percent ?? 100,
    ...(terms && { arcade: shots.start(terms, seats, random, ball) }),
  };
}

/** @type {(state: State, inputs: Input[], frontiers: number[]) => [State, Decision[]]} */
export function advance(state, inputs, frontiers) {
  const moves = inputs.filter((input) => input[2] !== BUTTON);
  const paddles = state.paddles.map((paddle, seat) => {
    const own = moves.filter((input) => input[0] === seat).map((input) => input.slice(1));
    return { ...paddle, moves: paddle.moves.concat(own) };
  });
  let next = { ...state, paddles };
  if (state.arcade && moves.length < inputs.length) {
    const presses = inputs.filter((input) => input[2] === BUTTON);
    next.arcade = shots.withPresses(state.arcade, presses);
  }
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
  if (state.tallies.length === 1) return state.tallies[0].misses ? [1] : null;
  if (state.tallies.every((tally) => tally.points < state.goal)) return null;
  return state.tallies.map((tally) => (tally.points === state.goal ? 1 : 2));
}

/** @type {(state: State) => [State, Decision]} */
function cross(state) {
  const seat = defender(state);
  const tick = crossingTick(state.ball);
  const y = ballY(state.ball, tick);
  const paddle = settle(state.paddles[seat], tick - KEPT_TICKS);
  const offset = y - confine(state, seat, paddleY(paddle, tick));
  const paddles = state.paddles.map((other, s) => (s === seat ? paddle : other));
  const next = { ...state, paddles, lastBall: state.ball };
  if (abs(offset) <= reach(state, seat, tick)) {
    return [hit(next, seat, tick, y, offset), { kind: "return", seat, time: tick, value: y }];
  }
  if (state.arcade && shots.isSaved(state.arcade, seat, y, state.rally)) {
    return [save(next, state.arcade, seat, tick, y), { kind: "save", seat, time: tick, value: y }];
  }
  return [miss(next, seat, tick), { kind: "point", seat: 1 - (seat % 2), time: tick, value: y }];
}

/** @type {(state: State, seat: number, tick: number, y: number, offset: number) => State} */
function hit(state, seat, tick, y, offset) {
  let speed = min(state.ball.speed + floor(state.ball.speed / 16), state.topSpeed);
  let ball = launch(tick, seat % 2, y, offset, reach(state, seat, tick), speed);
  let { arcade } = state;
  if (arcade) {
    const [now, before] = [tick, tick - shots.SWING_TICKS].map((at) => {
      return confine(state, seat, paddleY(state.paddles[seat], at));
    });
    arcade = shots.strike(arcade, seat, ball, now - before, state.topSpeed);
    [ball, speed] = [lastLeg(arcade.flight), arcade.flight.speed];
  }
  const tallies = [...state.tallies];
  const tally = tallies[seat];
  tallies[seat] = {
    ...tally,
    returns: tally.returns + 1,
    longestRally: max(tally.longestRally, state.rally + 1),
    fastest: max(tally.fastest, speed),
  };
  return { ...state, ball, rally: state.rally + 1, tallies, ...(arcade && { arcade }) };
}

/** @type {(state: State, before: Arcade, seat: number, tick: number, y: number) => State} */
function save(state, before, seat, tick, y) {
  const ball = launch(tick, seat % 2, y, HEIGHT / 2 - y, HEIGHT, state.ball.speed);
  const arcade = shots.rebound(before, seat, ball, state.rally);
  return { ...state, ball: lastLeg(arcade.flight), rally: state.rally + 1, arcade };
}

/** @type {(state: State, seat: number, tick: number) => State} */
function miss(state, seat, tick) {
  const tallies = [...state.tallies];
  tallies[seat] = { ...tallies[seat], misses: tallies[seat].misses + 1 };
  const worth = state.arcade ? shots.worth(state.arcade, 1 - (seat % 2)) : 1;
  for (let scorer = 1 - (seat % 2); scorer < tallies.length; scorer += 2) {
    const points = min(state.goal, tallies[scorer].points + worth);
    tallies[scorer] = { ...tallies[scorer], points };
  }
  const random = nextRandom(state.random);
  const ball = serve(random, tick + COUNTDOWN_TICKS, state.serveSpeed, tallies.length);
  const arcade = state.arcade && shots.afterPoint(state.arcade, seat, tick, ball);
  return { ...state, random, ball, rally: 0, tallies, ...(arcade && { arcade }) };
}

/** @type {(random: number, tick: number, speed: number, seats: number) => Ball} */
function serve(random, tick, speed, seats) {
  const step = floor((speed * 707) / 1000);
  const vx = random & 256 && seats > 1 ? step : -step;
  const vy = random & 512 ? step : -step;
  return { tick, x: WIDTH / 2, y: HEIGHT / 2, vx, vy, speed };
}

/** @type {(state: State) => number} */
export function defender({ ball, paddles }) {
  const isLow = paddles.length > 2 && ballY(ball, crossingTick(ball)) >= HEIGHT / 2;
  return side(ball) + (isLow ? 2 : 0);
}

/** @type {(seats: number, seat: number) => number[]} */
function zone(seats, seat) {
  const length = seats > 2 ? HEIGHT / 2 : HEIGHT;
  return [floor(seat / 2) * length, (floor(seat / 2) + 1) * length];
}

/** @type {(state: State, seat: number, y: number) => number} */
export function confine(state, seat, y) {
  const [[top, bottom], half] = [zone(state.paddles.length, seat), paddleHalf(state, seat)];
  return clamp(y, top + half, bottom - half);
}

/** @type {(state: State, seat: number, tick: number) => number} */
export function reach(state, seat, tick) {
  let half = paddleHalf(state, seat);
  if (state.arcade && shots.isCountered(state.arcade, seat, tick)) {
    half = floor((half * state.arcade.terms.counterPercent) / 100);
  }
  return half + BALL_RADIUS;
}

/** @type {(state: State, seat: number) => number} */
export function paddleHalf(state, seat) {
  let half = max(MIN_HALF, PADDLE_HALF - SHRINK_STEP * max(0, state.rally - SHRINK_AFTER));
  half = floor((half * state.paddlePercent) / 100);
  if (state.arcade?.kits[seat].bigReturns)
    half = floor((half * state.arcade.terms.bigPercent) / 100);
  return state.paddles.length > 2 ? floor((half * 7) / 10) : half;
}
