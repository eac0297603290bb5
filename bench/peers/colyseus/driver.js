// Seats the simulated players in the Colyseus rooms, through the official client.

/** @import { Room } from "@colyseus/sdk" */
/** @import { Driver, Ears, Seat } from "../../capacity/load/driver.js" */
/** @typedef {{ guard?: number, aim?: number }} Flight Empty until play begins. */
/** @typedef {(room: Room, seat: number, ears: Ears) => () => Flight} Follower */

import { WebSocket } from "ws";
import { ACK, BEGIN, MOVE, OVER, RELAY, TARGETS, VERDICT } from "./wire.js";

// The client would prefer the WebSocket of a newer Node, whose bytes cannot be counted.
Object.assign(globalThis, { WebSocket });
const { Client } = await import("@colyseus/sdk");

/** @type {Driver} */
export const openMatch = (address, ears) => open(address, ears, "ticks", followPatches);

/** @type {Driver} */
export const openEventMatch = (address, ears) => open(address, ears, "events", followMessages);

/** @type {(address: string, ears: Ears[], name: string, follow: Follower) => Promise<Seat[]>} */
async function open(address, ears, name, follow) {
  const client = new Client(`ws://${address}`);
  const room = await client.create(name);
  const first = sit(room, 0, ears[0], follow);
  return [first, sit(await client.joinById(room.roomId), 1, ears[1], follow)];
}

/** @type {(room: Room, seat: number, ears: Ears, follow: Follower) => Seat} */
function sit(room, seat, ears, follow) {
  const flight = follow(room, seat, ears);
  const { ws } = /** @type {any} */ (room.connection.transport);
  const link = ws._socket;
  room.reconnection.enabled = false;
  room.onLeave((code) => ears.closed(code === OVER));
  return {
    move(target) {
      if (flight().guard === undefined) return false;
      room.send(MOVE, target);
      return true;
    },
    aim: () => (flight().guard === seat ? (flight().aim ?? null) : null),
    bytesRead: () => link.bytesRead,
    leave() {
      room.removeAllListeners();
      room.onMessage("*", () => {});
      room.leave();
    },
  };
}

/** @type {Follower} */
function followPatches(room, seat, ears) {
  /** @type {Flight} */
  let flight = {};
  /** @type {(number | undefined)[]} */
  const targets = [];
  let [returns, points] = [0, 0];
  room.onStateChange((state) => {
    flight = state;
    for (let mover = 0; mover < 2; mover++) {
      const target = state[TARGETS[mover]];
      if (target === targets[mover]) continue;
      targets[mover] = target;
      if (mover === seat) ears.acknowledged(target);
      else ears.relayed(target);
    }
    for (; returns < state.returns; returns++) ears.decided("return");
    for (; points < state.leftPoints + state.rightPoints; points++) ears.decided("point");
  });
  return () => flight;
}

/** @type {Follower} */
function followMessages(room, _seat, ears) {
  /** @type {Flight} */
  let flight = {};
  room.onMessage(ACK, (input) => ears.acknowledged(input[2]));
  room.onMessage(RELAY, (input) => ears.relayed(input[2]));
  room.onMessage(BEGIN, ([guard, aim]) => {
    flight = { guard, aim };
  });
  room.onMessage(VERDICT, ([guard, aim, kind]) => {
    flight = { guard, aim };
    ears.decided(kind);
  });
  return () => flight;
}
