// A match's socket: it measures the link, notices when it has died, and opens another.

import { ServerClock } from "./clock.js";

/** A player sends a message at least this often, so that the server knows that they are there. */
const QUIET_MS = 500;
/** Spectators, and players who are sending inputs, ping this often to keep the clock right. */
const PING_MS = 2000;
const FIRST_PING_MS = 40;
const FIRST_PINGS = 5;
const RETRY_MS = 500;

/** The close codes, from `contracts/sockets.py`, after which we do not reconnect. */
export const FINAL_CODES = { done: 1000, replaced: 4005, loggedOut: 4006, full: 4007 };
export const BUSY = 4008;
export const busyRetryMs = () => 2000 + 4000 * Math.random();

/**
 * @typedef {object} SocketEvents
 * @property {(message: any[]) => void} received
 * @property {() => void} measured The clock is good enough to play by.
 * @property {(code: number) => void} lost
 */

export class MatchSocket {
  clock = new ServerClock();
  /** @type {WebSocket | null} */ #socket = null;
  #open;
  #events;
  #silenceMs;
  #quietMs;
  #lastSentAt = 0;
  #unansweredSince = Infinity;

  /**
   * @param {() => Promise<WebSocket | null>} open Gives null if the player may no longer connect.
   * @param {{ silenceMs: number, isSeated: boolean }} options A socket that gives no answer for
   *   `silenceMs` is treated as lost.
   * @param {SocketEvents} events
   */
  constructor(open, { silenceMs, isSeated }, events) {
    this.#quietMs = isSeated ? QUIET_MS : PING_MS;
    this.#silenceMs = silenceMs;
    this.#open = open;
    this.#events = events;
  }

  async connect() {
    try {
      const socket = await this.#open();
      if (socket) this.#listen(socket);
      else this.#lose(FINAL_CODES.loggedOut);
    } catch {
      this.#lose(0);
    }
  }

  /** Returns false if there is no open socket. @param {unknown[]} message */
  send(message) {
    if (this.#socket?.readyState !== 1) return false;
    this.#socket.send(JSON.stringify(message));
    this.#lastSentAt = performance.now();
    if (message[0] === "ping" || message[0] === "act") {
      this.#unansweredSince = Math.min(this.#unansweredSince, this.#lastSentAt);
    }
    return true;
  }

  /** @param {WebSocket} socket */
  #listen(socket) {
    this.#socket = socket;
    this.clock = new ServerClock(); // It may be another server, or the same one restarted.
    /** @type {Map<number, number>} */
    const sentAt = new Map();
    let pings = 0;
    let pingedAt = -Infinity;
    this.#unansweredSince = performance.now();

    const dueInMs = () => {
      if (pings < FIRST_PINGS) return pingedAt + FIRST_PING_MS - performance.now();
      return Math.min(pingedAt + PING_MS, this.#lastSentAt + this.#quietMs) - performance.now();
    };

    const ping = () => {
      if (this.#socket !== socket) return;
      // Count from an unanswered message, not from the last answer: a hidden tab seldom pings.
      if (performance.now() - this.#unansweredSince > this.#silenceMs) return this.#lose(0);
      if (dueInMs() < 1 && this.send(["ping", pings, this.clock.roundTripMs])) {
        pingedAt = performance.now();
        sentAt.set(pings++, pingedAt);
      }
      setTimeout(ping, Math.min(QUIET_MS, Math.max(FIRST_PING_MS, dueInMs())));
    };

    /** @type {(id: number, serverMs: number) => void} */
    const echo = (id, serverMs) => {
      this.clock.sample(sentAt.get(id) ?? 0, serverMs, performance.now());
      sentAt.delete(id);
      if (id !== FIRST_PINGS - 1) return;
      this.send(["ping", pings, this.clock.roundTripMs]); // The match's setup uses this figure.
      sentAt.set(pings++, performance.now());
      this.#events.measured();
    };

    socket.onmessage = ({ data }) => {
      if (this.#socket !== socket) return;
      this.#unansweredSince = Infinity;
      const message = JSON.parse(data);
      if (message[0] === "echo") echo(message[1], message[2]);
      else this.#events.received(message);
    };
    socket.onclose = ({ code }) => this.#socket === socket && this.#lose(code);
    socket.onerror = () => {}; // A close always follows.
    ping();
  }

  /** @param {number} code */
  #lose(code) {
    const socket = this.#socket;
    this.#socket = null;
    socket?.close();
    this.#events.lost(code);
    if (Object.values(FINAL_CODES).includes(code)) return;
    setTimeout(() => this.connect(), code === BUSY ? busyRetryMs() : RETRY_MS);
  }
}
