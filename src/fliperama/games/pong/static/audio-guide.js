// Pong's audio guide: tones that tell where the ball is, relative to the player's paddle.
//
// A steady tone stands for the paddle. The ball's is higher when the ball is above it and lower
// when it is below, comes from the ball's place across the court, and pulses faster as it nears.

/** @import { Speaker } from "#arcade/audio.js" */
/** @import { Tone } from "#arcade/drone.js" */
/** @import { Frame } from "#arcade/match/game.js" */
/** @import { State } from "./rules.js" */

import { Drone } from "#arcade/drone.js";
import * as rules from "./rules.js";

const { HEIGHT, LINES, WIDTH } = rules;

const PADDLE_HZ = 440;
/** The smallest interval from the paddle's tone, so that the direction is always easy to hear. */
const MIN_SEMITONES = 2;
const MAX_SEMITONES = 19;
/** The share of the paddle that counts as lined up. The rest is a margin for stopping late. */
const SWEET_SPOT = 0.6;
const [FAR_PULSE_HZ, NEAR_PULSE_HZ] = [2, 14];
/** @type {OscillatorType[]} */
const WAVES = ["sine", "triangle", "sine"];

export class AudioGuide {
  /** @type {Drone[] | undefined} */ #drones;
  #speaker;
  #seats;

  /**
   * @param {Speaker} speaker
   * @param {number[]} seats This browser's. With two, it guides whoever has the ball to return.
   */
  constructor(speaker, seats) {
    this.#speaker = speaker;
    this.#seats = seats;
  }

  /** @param {Frame<State>} frame */
  follow({ predicted: state, time, playing }) {
    if (!playing || rules.ranks(state)) return;
    const seat = this.#seats.find((own) => own === rules.defender(state)) ?? this.#seats[0];
    const tones = tonesOf(state, seat, time);
    this.#drones ??= WAVES.map((wave) => new Drone(this.#speaker, wave));
    for (const [index, drone] of this.#drones.entries()) drone.update(tones[index]);
  }
}

/**
 * The paddle's tone, the ball's, and the fifth that makes a chord of them when they are lined up.
 * An incoming ball's pitch is for the height where it will arrive, since a listener cannot see its
 * slope.
 * @type {(state: State, seat: number, time: number) => Tone[]}
 */
export function tonesOf(state, seat, time) {
  const { ball } = state;
  const legs = state.arcade?.flight.legs ?? [ball];
  const leg = legs.findLast((each) => each.tick <= time) ?? legs[0];
  const [isComing, tick] = [rules.defender(state) === seat, Math.max(time, leg.tick)];
  const x = rules.clamp(leg.x + leg.vx * (tick - leg.tick), LINES[0], LINES[1]);
  const y = isComing ? rules.ballY(ball, rules.crossingTick(ball)) : rules.ballY(leg, tick);
  const paddle = rules.confine(state, seat, rules.paddleY(state.paddles[seat], time));
  const above = paddle - rules.confine(state, seat, y);
  const isLinedUp = Math.abs(above) <= SWEET_SPOT * rules.paddleHalf(state, seat);
  const interval = MIN_SEMITONES + ((MAX_SEMITONES - MIN_SEMITONES) * Math.abs(above)) / HEIGHT;
  const hz = PADDLE_HZ * 2 ** (isLinedUp ? 0 : (Math.sign(above) * interval) / 12);
  const nearness = 1 - Math.abs(LINES[seat % 2] - x) / (LINES[1] - LINES[0]);
  const pulseHz = FAR_PULSE_HZ + (isComing ? (NEAR_PULSE_HZ - FAR_PULSE_HZ) * nearness ** 2 : 0);
  const pan = (2 * x) / WIDTH - 1;
  return [
    { hz: PADDLE_HZ, gain: isLinedUp ? 0 : 0.07, pan: 0, pulseHz: 0 },
    { hz, gain: isComing ? 0.35 : 0.08, pan, pulseHz },
    { hz: 1.5 * PADDLE_HZ, gain: isComing && isLinedUp ? 0.25 : 0, pan, pulseHz },
  ];
}
