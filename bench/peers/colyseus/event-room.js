// Pong on Colyseus in the arcade's manner: inputs are relayed at once, and a timer decides.

/** @import { Client } from "@colyseus/core" */

import { Room } from "@colyseus/core";
import { Match, rules } from "./match.js";
import { ACK, BEGIN, MOVE, OVER, RELAY, VERDICT } from "./wire.js";

const DAY_MS = 86_400_000;

export class EventRoom extends Room {
  maxClients = 2;
  // With a patch rate of null, Colyseus would wake the room at 60 Hz to tick its clock.
  patchRate = DAY_MS;
  /** @type {NodeJS.Timeout | undefined} */
  #alarm;

  /** @param {Client} client */
  onJoin(client) {
    client.userData = this.clients.length - 1;
    if (this.clients.length === this.maxClients) this.#begin(new Match());
  }

  onDispose() {
    clearTimeout(this.#alarm);
  }

  /** @param {Match} match */
  #begin(match) {
    this.lock();
    this.onMessage(MOVE, (client, target) => {
      const input = match.move(client.userData, target);
      if (!input) return;
      client.send(ACK, input);
      this.broadcast(RELAY, input, { except: client });
    });
    this.broadcast(BEGIN, [rules.defender(match.state), match.aim]);
    this.#sleep(match);
  }

  /** @param {Match} match */
  #sleep(match) {
    this.#alarm = setTimeout(() => this.#decide(match), Math.max(1, match.untilCrossingMs));
  }

  /** @param {Match} match */
  #decide(match) {
    for (const { kind } of match.decide(match.crossingTick)) {
      this.broadcast(VERDICT, [rules.defender(match.state), match.aim, kind]);
    }
    if (match.isOver) this.disconnect(OVER);
    else this.#sleep(match);
  }
}
