// Simulated players on the real client code. Reads their seats as JSON, and prints what each saw.

import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import NodeSocket from "ws";
import { MatchClient } from "#arcade/match/client.js";
import * as rules from "../../src/fliperama/games/pong/static/rules.js";
import { Defender } from "./defender.js";

const FRAME_MS = 1000 / 60;

/** @typedef {{ seat: number, ticketUrl: string, cookie: string, socketUrl: string }} Seat */
/** @typedef {[kind: string, shot: string, ball: import("../../src/fliperama/games/pong/static/motion.js").Ball, powerUps: number]} Sighting */

class Player {
  /** What each crossing, by its tick, looked like. @type {Record<number, Sighting>} */
  saw = {};
  /** @type {number[]} */ acksMs = [];
  crossings = 0;
  hasPlayed = false;
  #defender;
  #seat;

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
    this.#defender = new Defender(seat.seat);
    const game = { rules, unitsPerSecond: rules.TICKS_PER_SECOND };
    const options = { seats: [seat.seat], solo: false, open: () => this.#open() };
    this.client = new MatchClient(game, options);
    this.client.socket.connect();
  }

  frame() {
    const steer = this.#defender.steer.bind(this.#defender);
    const frame = this.client.step(performance.now(), steer);
    if (frame?.playing) this.hasPlayed = true;
    if (!frame) return;
    const { arcade, ball } = frame.predicted;
    for (const { kind, seat, time } of frame.foreseen) {
      if (!(time in this.saw)) this.crossings++;
      this.saw[time] ??= [kind, arcade?.flight.shot ?? "", ball, arcade?.kits[seat].powerUps ?? 0];
    }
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
