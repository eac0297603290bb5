// Works out what Arcade adds to the view: who is armed, the counter's zone, and further cues.

/** @import { Frame } from "#arcade/match/game.js" */
/** @import { State } from "../rules.js" */
/** @import { Cue, View } from "../view-model.js" */
/** @import { Arcade, Flight } from "./shots.js" */

import { ballY, crossingTick, defender, HEIGHT, LINES, WIDTH } from "../rules.js";
import { answerToSmash, collect, isCountered, isSmash, worth } from "./shots.js";

export const HEARTBEAT_TICKS = 50;
/** Two beeps lead up to the middle of the counter's window, which a third one marks. */
const BEEP_TICKS = 10;

/**
 * @typedef {Cue & { power?: string }} ArcadeCue
 *
 * @typedef {object} ArcadeView
 * @property {Arcade} arcade
 * @property {Flight} flight The one that is shown.
 * @property {boolean[]} armed By seat: whether its next return is a smash.
 * @property {{ seat: number, phase: "open" | "taken" | "spoilt" } | null} counter While a smash flies.
 * @property {boolean} isMatchPoint With a Double, that may be two points from the goal.
 * @property {ArcadeCue[]} cues
 */

/**
 * A flight's pickups are decided when it is struck, and shown when the ball gets to them.
 * @type {(state: State, tick: number) => State}
 */
export function asSeen(state, tick) {
  const { arcade } = state;
  if (!arcade?.flight.kit) return state;
  const [{ pickups, seat }, powerUps] = [arcade.flight, [...arcade.powerUps]];
  let { kit } = arcade.flight;
  for (const [at, powerUp] of pickups) {
    if (at <= tick) kit = collect(kit, powerUp.power, arcade.terms);
    else powerUps.push(powerUp);
  }
  return { ...state, arcade: { ...arcade, powerUps, kits: arcade.kits.with(seat, kit) } };
}

export class ArcadeViewModel {
  #time = 0;
  /** Each seat's latest press. @type {number[]} */ #pressed = [];
  /** @type {Arcade | null} */ #last = null;
  #wasMatchPoint = false;

  /** @type {(frame: Frame<State>, view: View) => ArcadeView} */
  update(frame, view) {
    const arcade = /** @type {Arcade} */ (view.state.arcade);
    // Presses come from the newest state, so that a player's own shows on the next frame.
    const live = /** @type {Arcade} */ (frame.predicted.arcade);
    if (frame.fresh) {
      [this.#time, this.#last] = [view.time, arcade];
      this.#pressed = live.kits.map(({ presses }) => presses.at(-1) ?? -1);
    }
    const flight = view.time < arcade.flight.tick ? arcade.lastFlight : arcade.flight;
    const isInFlight = view.state.rally > 0 && flight.tick === live.flight.tick;
    const counter = isInFlight && isSmash(flight) ? counterOf(frame.predicted, live) : null;
    const armed = arcade.kits.map(({ meter }, seat) => {
      const isFull = meter > 0 && meter >= arcade.terms.meter;
      const isCountering = counter?.seat === seat && counter.phase === "taken";
      return isFull && live.kits[seat].presses.length > 0 && !isCountering;
    });
    const isMatchPoint =
      view.isMatchPoint ||
      (view.goal > 1 &&
        !view.ranks &&
        view.score.some((n, s) => n + worth(arcade, s % 2) >= view.goal));
    const seen = { arcade, flight, armed, counter, isMatchPoint };
    const cues = [...this.#flightCues(seen, view.time), ...this.#seatCues(seen, live, view)];
    if (isMatchPoint && !this.#wasMatchPoint) cues.push({ kind: "matchPoint", ...CENTRE });
    const beat = Math.floor(view.time / HEARTBEAT_TICKS) * HEARTBEAT_TICKS;
    if (isMatchPoint && beat > this.#time) cues.push({ kind: "heartbeat", ...CENTRE });
    [this.#time, this.#last, this.#wasMatchPoint] = [view.time, arcade, isMatchPoint];
    return { ...seen, cues };
  }

  /** @type {(seen: Omit<ArcadeView, "cues">, time: number) => ArcadeCue[]} */
  #flightCues({ arcade, flight, counter }, time) {
    const [{ seat, legs }, cues] = [flight, /** @type {ArcadeCue[]} */ ([])];
    /** @param {number} tick */
    const isDue = (tick) => this.#time < tick && tick <= time;
    const isNew = arcade.flight.tick !== this.#last?.flight.tick && flight === arcade.flight;
    if (isNew && !["serve", "return"].includes(flight.shot)) {
      cues.push({ kind: `struck:${flight.shot}`, seat, x: legs[0].x, y: legs[0].y });
    }
    if (isSmash(flight) && isDue(legs[0].tick)) cues.push({ kind: "launch", seat, ...legs[0] });
    for (const [index, turn] of flight.turns.entries()) {
      const { tick, x, y } = legs[index + 1];
      if (isDue(tick)) cues.push({ kind: `turn:${turn}`, seat, x, y });
    }
    for (const [tick, powerUp] of flight.pickups) {
      if (isDue(tick)) cues.push({ kind: "pickup", seat, ...powerUp });
    }
    if (counter?.phase === "open") {
      const arrival = crossingTick(legs[0]);
      const at = { seat: counter.seat, x: LINES[counter.seat % 2], y: ballY(legs[0], arrival) };
      const best = arrival - arcade.terms.counterTicks / 2;
      if (isDue(best - 2 * BEEP_TICKS) || isDue(best - BEEP_TICKS))
        cues.push({ kind: "beep", ...at });
      if (isDue(best)) cues.push({ kind: "now", ...at });
    }
    return cues;
  }

  /** @type {(seen: Omit<ArcadeView, "cues">, live: Arcade, view: View) => ArcadeCue[]} */
  #seatCues({ arcade, armed, counter }, live, { paddles }) {
    /** @type {ArcadeCue[]} */
    const cues = [];
    const last = this.#last ?? arcade;
    for (const [seat, { meter }] of arcade.kits.entries()) {
      const at = { seat, x: LINES[seat % 2], y: paddles[seat] };
      const press = live.kits[seat].presses.at(-1) ?? -1;
      if (press > (this.#pressed[seat] ?? -1)) {
        const isEarly = counter?.seat === seat && counter.phase === "spoilt";
        cues.push({ kind: armed[seat] ? "armed" : isEarly ? "early" : "press", ...at });
        this.#pressed[seat] = press;
      }
      if (meter === arcade.terms.meter && last.kits[seat].meter < meter) {
        cues.push({ kind: "charged", ...at });
      }
    }
    for (const powerUp of arcade.powerUps) {
      const isNew = !last.powerUps.some(({ x, y }) => x === powerUp.x && y === powerUp.y);
      if (isNew) cues.push({ kind: "spawn", seat: 0, ...powerUp });
    }
    return cues;
  }
}

const CENTRE = { seat: 0, x: WIDTH / 2, y: HEIGHT / 2 };

/** @type {(state: State, arcade: Arcade) => ArcadeView["counter"]} */
function counterOf(state, arcade) {
  const seat = defender(state);
  if (isCountered(arcade, seat, crossingTick(state.ball))) return { seat, phase: "taken" };
  const hasPressed = answerToSmash(arcade, seat, crossingTick(state.ball)) !== undefined;
  return { seat, phase: hasPressed ? "spoilt" : "open" };
}
