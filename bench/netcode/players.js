// Simulated players on the real client code. Reads their seats as JSON, and prints what each saw.

/** @import { State } from "../../src/fliperama/games/pong/static/rules.js" */

import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import NodeSocket from "ws";
import { MatchClient } from "#arcade/match/client.js";
import * as rules from "../../src/fliperama/games/pong/static/rules.js";

const FRAME_MS = 1000 / 60;
const { HEIGHT, PADDLE_SPEED } = rules;

/**
 * How a player meets the ball. It waits `gap` ticks of travel out of reach (or within reach, if
 * negative), and `dash` ticks before the crossing it makes for the ball, or away from it.
 */
const STYLES = [
  { share: 0.5, gap: -4, dash: 0, away: false }, // In good time.
  { share: 0.38, gap: 1.5, dash: 2, away: false }, // Just in time.
  { share: 0.06, gap: 3.5, dash: 2, away: false }, // Just too late.
  { share: 0.06, gap: -1.5, dash: 2, away: true }, // There, and gone at the last moment.
];

/** @typedef {{ seat: number, ticketUrl: string, cookie: string, socketUrl: string }} Seat */

class Player {
  /** Whether each crossing, by its tick, looked like a return. @type {Record<number, boolean>} */
  saw = {};
  /** @type {number[]} */ acksMs = [];
  crossings = 0;
  hasPlayed = false;
  #plan = { crossing: -1, style: STYLES[0] };
  #seat;

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
    const game = { rules, unitsPerSecond: rules.TICKS_PER_SECOND };
    const options = { seats: [seat.seat], solo: false, open: () => this.#open() };
    this.client = new MatchClient(game, options);
    this.client.link.connect();
  }

  frame() {
    const frame = this.client.step(performance.now(), (state, time) => this.#steer(state, time));
    if (frame?.playing) this.hasPlayed = true;
    for (const { kind, time } of frame?.foreseen ?? []) {
      if (!(time in this.saw)) this.crossings++;
      this.saw[time] ??= kind === "return";
    }
  }

  /** @type {(state: State, time: number) => [number, number][]} */
  #steer(state, time) {
    const { seat } = this.#seat;
    if (rules.guard(state) !== seat) return [];
    const crossing = rules.crossingTick(state.ball);
    if (crossing !== this.#plan.crossing) this.#plan = { crossing, style: pickStyle() };
    const { gap, dash, away } = this.#plan.style;
    const y = rules.ballY(state.ball, crossing);
    const inward = y < HEIGHT / 2 ? 1 : -1;
    const reach = rules.paddleHalf(state) + rules.BALL_RADIUS;
    let target = y + inward * Math.max(0, reach + gap * PADDLE_SPEED);
    if (dash && time >= crossing - dash) target = away ? y + (inward * HEIGHT) / 2 : y;
    const paddle = state.paddles[seat];
    return target === (paddle.moves.at(-1)?.[1] ?? paddle.target) ? [] : [[seat, target]];
  }

  /** A real socket, with a stopwatch on each input. */
  async #open() {
    const { ticketUrl, cookie, socketUrl } = this.#seat;
    const { ticket } = await (await fetch(ticketUrl, { headers: { cookie } })).json();
    const socket = new NodeSocket(`${socketUrl}?ticket=${ticket}`);
    const sentAt = new Map();
    const send = socket.send.bind(socket);
    socket.send = (/** @type {string} */ text) => {
      const [kind, sequence] = JSON.parse(text);
      if (kind === "act") sentAt.set(sequence, performance.now());
      send(text);
    };
    socket.on("message", (data) => {
      const [kind, sequence] = JSON.parse(String(data));
      if (kind === "ack") this.acksMs.push(performance.now() - sentAt.get(sequence));
    });
    return /** @type {WebSocket} */ (/** @type {unknown} */ (socket));
  }
}

function pickStyle() {
  let roll = Math.random();
  for (const style of STYLES) {
    roll -= style.share;
    if (roll < 0) return style;
  }
  return STYLES[0];
}

const order = /** @type {{ seats: Seat[], crossings: number }} */ (await json(process.stdin));
const players = order.seats.map((seat) => new Player(seat));
const playing = () => players.filter(({ client }) => !client.ended);
const enough = () => players.reduce((sum, { crossings }) => sum + crossings, 0) >= order.crossings;

while (playing().length > 0) {
  for (const player of playing()) {
    // A match that is left before it begins is cancelled, and has no replay to score.
    if (enough() && player.hasPlayed && !player.client.leaving) player.client.leave();
    player.frame();
  }
  await sleep(FRAME_MS - (performance.now() % FRAME_MS) + 1);
}
const report = JSON.stringify(players.map(({ saw, acksMs }) => ({ saw, acksMs })));
process.stdout.write(report, () => process.exit());
