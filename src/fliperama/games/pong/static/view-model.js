// Works out what to show: where the ball and the paddles seem to be, and what has just happened.
//
// This browser's paddles are shown in the present. The far paddle is known only late, so the ball
// drifts back in time on its way there, and catches up on its way home.

/** @import { Decision, Frame } from "#arcade/match/game.js" */
/** @import { Ball, State, SeatStats } from "./rules.js" */

import * as rules from "./rules.js";

const { BALL_RADIUS, HEIGHT, LINES, WIDTH, clamp } = rules;

export const PADDLE_WIDTH = 1_300;
const CATCH_UP = 0.35;
const CAUGHT_UP_TICKS = 10;
const COUNT_TICKS = 40;
const CORRECTION_TICKS = 4;

/**
 * @typedef {object} Cue Something to be seen and heard.
 * @property {string} kind `return`, `point`, `wall`, `count`, `serve`, or one of Arcade's.
 * @property {number} seat Who returned, or which side scored.
 * @property {number} x
 * @property {number} y
 *
 * @typedef {object} View
 * @property {{ x: number, y: number }[]} trail The ball, then where it has been. Empty when out.
 * @property {number[]} paddles
 * @property {number[]} halves Half of each paddle's length.
 * @property {{ count: number, progress: number, ball: Ball } | null} serve During the countdown.
 * @property {number} heat From 0 at the serve to 1 at top speed.
 * @property {Cue[]} cues
 * @property {number[]} score Confirmed.
 * @property {SeatStats[]} tallies
 * @property {number} rally
 * @property {number} goal
 * @property {number[] | null} ranks
 * @property {boolean} isMatchPoint
 * @property {number} time The tick at which the ball is shown.
 * @property {State} state As it seems at that tick.
 */

export class ViewModel {
  /** @type {Decision[]} */ #unshown = [];
  /** @type {{ predicted: State, confirmed: State } | null} */ #shown = null;
  /** @type {{ at: number, y: number, error: number }[]} */ #paddles = [];
  #time = 0;
  #ballTime = 0;
  #farLag = 0;
  #lastReturn = -1;
  #count = 0;
  #nudge = 0;
  #seats;
  #asSeen;

  /**
   * @param {number[]} seats This browser's.
   * @param {(state: State, tick: number) => State} [asSeen] Hides what is decided but yet to come.
   */
  constructor(seats, asSeen = (state) => state) {
    this.#asSeen = asSeen;
    this.#seats = seats;
  }

  /** @type {(frame: Frame<State>) => View} */
  update(frame) {
    const { predicted: state, time } = frame;
    if (frame.fresh) this.#restart(time);
    const [elapsed, before] = [time - this.#time, this.#ballTime];
    const farLag = Math.min(frame.lateness, rules.KEPT_TICKS - 1);
    this.#farLag += clamp(farLag - this.#farLag, -0.02 * elapsed, 0.1 * elapsed);
    this.#ballTime = Math.max(before, this.#nextBallTime(state, time, elapsed));
    this.#time = time;

    const cues = this.#decisionCues(frame);
    if (!this.#shown || this.#unshown.length === 0) this.#shown = frame;
    const { confirmed } = this.#shown;
    const predicted = this.#asSeen(this.#shown.predicted, this.#ballTime);
    const halves = state.paddles.map((_, seat) => rules.paddleHalf(predicted, seat));
    const [score, ranks] = [confirmed.tallies.map((tally) => tally.points), rules.ranks(confirmed)];
    const paddles = state.paddles.map((_, seat) => {
      return rules.confine(predicted, seat, this.#paddleY(state, seat, elapsed));
    });
    const serve = frame.playing && !frame.isCovered ? this.#serve(frame.confirmed) : null;
    const trail = this.#trail(state, paddles, halves);
    cues.push(...this.#serveCues(serve), ...wallCues(state, before, this.#ballTime));
    return {
      trail,
      paddles,
      halves,
      serve,
      cues,
      heat: (predicted.ball.speed - state.serveSpeed) / (state.topSpeed - state.serveSpeed),
      score,
      tallies: predicted.tallies,
      rally: predicted.rally,
      goal: state.goal,
      ranks,
      isMatchPoint: !ranks && state.goal > 1 && score.includes(state.goal - 1),
      time: this.#ballTime,
      state: predicted,
    };
  }

  /** @param {number} time */
  #restart(time) {
    [this.#time, this.#ballTime, this.#lastReturn, this.#count] = [time, time - 1e-3, -1, 0];
    [this.#unshown, this.#paddles, this.#shown] = [[], [], null];
  }

  /** @type {(state: State, time: number, elapsed: number) => number} */
  #nextBallTime(state, time, elapsed) {
    const [struck, crossing] = [flightsOf(state)[1].tick, rules.crossingTick(state.ball)];
    const lag = this.#time - this.#ballTime;
    if (rules.ranks(state) || this.#seats.includes(rules.defender(state))) {
      const needed = lag / Math.max(elapsed, crossing - CAUGHT_UP_TICKS - this.#time, 1e-3);
      return time - Math.max(0, lag - elapsed * Math.max(CATCH_UP, needed));
    }
    const progress = clamp((time - struck) / (crossing + this.#farLag - struck), 0, 1);
    return Math.min(crossing, time - Math.max(this.#farLag * progress, lag - elapsed * CATCH_UP));
  }

  /**
   * A return shows as soon as it is predicted, a point only once confirmed.
   * @param {Frame<State>} frame
   */
  #decisionCues({ decided, foreseen }) {
    for (const decision of [...decided, ...foreseen.filter(({ kind }) => kind !== "point")]) {
      if (decision.kind !== "point" && decision.time <= this.#lastReturn) continue;
      if (decision.kind !== "point") this.#lastReturn = decision.time;
      this.#unshown.push(decision);
    }
    const due = this.#unshown.filter(({ time }) => time <= this.#ballTime);
    this.#unshown = this.#unshown.filter(({ time }) => time > this.#ballTime);
    return due.map(({ kind, seat, value }) => {
      const x = kind === "point" ? (1 - seat) * WIDTH : LINES[seat % 2];
      return { kind, seat, x, y: value };
    });
  }

  /**
   * The height to draw a paddle at. When a late input corrects its past, it glides to the true
   * place.
   * @type {(state: State, seat: number, elapsed: number) => number}
   */
  #paddleY(state, seat, elapsed) {
    const isOwn = this.#seats.includes(seat);
    const at = this.#time - (isOwn ? 0 : this.#farLag);
    const y = rules.paddleY(state.paddles[seat], at);
    const last = this.#paddles[seat] ?? { at, y, error: 0 };
    const jump = last.y - rules.paddleY(state.paddles[seat], last.at);
    // Our own input reaches back by up to a tick, and that must show at once.
    const isCorrection = !isOwn || Math.abs(jump) > 2 * rules.PADDLE_SPEED;
    const error = (last.error + (isCorrection ? jump : 0)) * Math.exp(-elapsed / CORRECTION_TICKS);
    this.#paddles[seat] = { at, y, error };
    return y + error;
  }

  /** @type {(confirmed: State) => View["serve"]} */
  #serve(confirmed) {
    const left = (confirmed.ball.tick - this.#ballTime) / COUNT_TICKS;
    if (confirmed.rally > 0 || left <= 0 || left > 3 || rules.ranks(confirmed)) return null;
    return { count: Math.ceil(left), progress: Math.ceil(left) - left, ball: confirmed.ball };
  }

  /** @type {(serve: View["serve"]) => Cue[]} */
  #serveCues(serve) {
    const [before, count] = [this.#count, serve?.count ?? 0];
    this.#count = count;
    if (count === before || (count === 0 && before !== 1)) return [];
    return [{ kind: count ? "count" : "serve", seat: 0, x: WIDTH / 2, y: HEIGHT / 2 }];
  }

  /** @type {(state: State, paddles: number[], halves: number[]) => View["trail"]} */
  #trail(state, paddles, halves) {
    const trail = [];
    for (let age = 0; age <= 12; age += 0.5) {
      const point = ballAt(state, this.#ballTime - age);
      if (!point) break;
      trail.push(point);
    }
    const [ball] = trail;
    const depth = ball ? Math.max(LINES[0] - ball.x, ball.x - LINES[1]) : 0;
    if (depth <= 0) this.#nudge = 0;
    else if (depth < PADDLE_WIDTH + 2 * BALL_RADIUS) {
      // A paddle that arrives too late pushes the missed ball aside instead of sliding through it.
      const defender = rules.defender({ ...state, ball: state.lastBall });
      const gap = ball.y + this.#nudge - paddles[defender];
      this.#nudge += Math.sign(gap) * Math.max(0, halves[defender] + BALL_RADIUS - Math.abs(gap));
    }
    if (ball) ball.y = clamp(ball.y + this.#nudge, BALL_RADIUS, HEIGHT - BALL_RADIUS);
    return trail;
  }
}

/**
 * The last flight and the current one. Under Classic rules each is one straight leg.
 * @type {(state: State) => { tick: number, legs: Ball[] }[]}
 */
function flightsOf({ arcade, lastBall, ball }) {
  if (arcade) return [arcade.lastFlight, arcade.flight];
  return [lastBall, ball].map((leg) => ({ tick: leg.tick, legs: [leg] }));
}

/** The leg that is shown at a tick, if there is one. @type {(state: State, tick: number) => Ball | undefined} */
function legAt(state, tick) {
  const [last, current] = flightsOf(state);
  const flight = tick < current.tick || rules.ranks(state) ? last : current;
  if (tick < flight.tick) return undefined;
  return flight.legs.findLast((leg) => leg.tick <= tick) ?? flight.legs[0];
}

/**
 * The ball's position at a tick, or null while it is out of play.
 * @type {(state: State, tick: number) => { x: number, y: number } | null}
 */
function ballAt(state, tick) {
  const isServing = state.rally === 0 && tick < state.ball.tick;
  const isOver = rules.ranks(state) !== null;
  const isOnTheSpot = isServing && !isOver && tick > state.ball.tick - 3 * COUNT_TICKS;
  if (isOnTheSpot) return { x: WIDTH / 2, y: HEIGHT / 2 };
  const ball = legAt(state, tick);
  if (!ball) return null;
  const at = Math.max(tick, ball.tick); // A smash is held for a moment.
  const x = ball.x + ball.vx * (at - ball.tick);
  if (x < 0 || x > WIDTH) return null;
  const wasMissed = state.rally === 0 && tick > rules.crossingTick(ball);
  return { x: wasMissed ? x : clamp(x, LINES[0], LINES[1]), y: rules.ballY(ball, at) };
}

/** @type {(state: State, from: number, to: number) => Cue[]} */
function wallCues(state, from, to) {
  const [ball, point] = [legAt(state, to), ballAt(state, to)];
  if (!ball) return [];
  /** @param {number} tick */
  const bounces = (tick) => {
    const unfolded = ball.y - BALL_RADIUS + ball.vy * Math.max(0, tick - ball.tick);
    return Math.floor(unfolded / (HEIGHT - 2 * BALL_RADIUS));
  };
  const isFlying = point && to <= rules.crossingTick(ball);
  if (!isFlying || bounces(from) === bounces(to)) return [];
  return [{ kind: "wall", seat: 0, x: point.x, y: point.y < HEIGHT / 2 ? 0 : HEIGHT }];
}
