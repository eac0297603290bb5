// Pong as the Colyseus documentation teaches: a 60 Hz simulation, and patches at the default rate.

/** @import { Client } from "@colyseus/core" */

import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Match, rules } from "./match.js";
import { HEIGHTS, MOVE, OVER, POINTS, TARGETS } from "./wire.js";

const HOME = rules.HEIGHT / 2;

/** Flat, because every nested schema adds to the work and the bytes of a patch. */
const Court = schema({
  ballX: t.uint32(),
  ballY: t.uint16(),
  leftY: t.uint16().default(HOME),
  rightY: t.uint16().default(HOME),
  leftTarget: t.uint16(),
  rightTarget: t.uint16(),
  leftPoints: t.uint8().default(0),
  rightPoints: t.uint8().default(0),
  returns: t.uint16().default(0),
  guard: t.uint8(),
  aim: t.uint16(),
});

export class TickRoom extends Room {
  maxClients = 2;
  state = new Court();
  #tick = 0;

  /** @param {Client} client */
  onJoin(client) {
    client.userData = this.clients.length - 1;
    if (this.clients.length === this.maxClients) this.#begin(new Match());
  }

  /** @param {Match} match */
  #begin(match) {
    this.lock();
    this.#showFlight(match);
    this.onMessage(MOVE, ({ userData: seat }, target) => {
      if (match.move(seat, target)) this.state[TARGETS[seat]] = target;
    });
    this.setTimestep(() => this.#simulate(match));
  }

  /** @param {Match} match */
  #simulate(match) {
    const { state } = this;
    const { tick } = match;
    if (tick >= match.crossingTick) this.#decide(match, tick);
    const { ball } = match.state;
    const flown = Math.max(0, tick - ball.tick);
    state.ballX = ball.x + ball.vx * flown;
    state.ballY = rules.ballY(ball, ball.tick + flown);
    for (let seat = 0; seat < 2; seat++) {
      const target = state[TARGETS[seat]] ?? HOME;
      state[HEIGHTS[seat]] = rules.approach(state[HEIGHTS[seat]], target, tick - this.#tick);
    }
    this.#tick = tick;
  }

  /** @type {(match: Match, tick: number) => void} */
  #decide(match, tick) {
    for (const { kind, seat } of match.decide(tick)) {
      this.state[kind === "point" ? POINTS[seat] : "returns"] += 1;
    }
    this.#showFlight(match);
    if (!match.isOver) return;
    this.setTimestep();
    this.broadcastPatch();
    this.disconnect(OVER);
  }

  /** @param {Match} match */
  #showFlight(match) {
    this.state.guard = rules.defender(match.state);
    this.state.aim = match.aim;
  }
}
