// A match's socket: it measures the link, notices when it has died, and opens another.

import { ServerClock } from "./clock.js";

/** A player says something this often, so that the server knows that they are there. */
const QUIET_MS = 500;
/** While inputs say so, and for a spectator, pings only keep the clock true. */
const PING_MS = 2000;
const FIRST_PING_MS = 40;
const FIRST_PINGS = 5;
const RETRY_MS = 500;

/** The server's reasons for closing, as in `contracts/sockets.py`, after which we stay away. */
export const FINAL = { done: 1000, replaced: 4005, loggedOut: 4006, full: 4007 };
export const BUSY = 4008;
export const busyRetryMs = () => 2000 + 4000 * Math.random();

/**
 * @typedef {object} LinkEvents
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
  #spokeAt = 0;
  #unansweredSince = Infinity;

  /**
   * @param {() => Promise<WebSocket | null>} open Gives null if the player may no longer connect.
   * @param {{ silenceMs: number, isSeated: boolean }} terms How long an answer may take.
   * @param {LinkEvents} events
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
      if (socket) this.#attend(socket);
      else this.#lose(FINAL.loggedOut);
    } catch {
      this.#lose(0);
    }
  }

  /** Returns whether the message left. @param {unknown[]} message */
  send(message) {
    if (this.#socket?.readyState !== 1) return false;
    this.#socket.send(JSON.stringify(message));
    this.#spokeAt = performance.now();
    if (message[0] === "ping" || message[0] === "act") {
      this.#unansweredSince = Math.min(this.#unansweredSince, this.#spokeAt);
    }
    return true;
  }

  /** @param {WebSocket} socket */
  #attend(socket) {
    this.#socket = socket;
    this.clock = new ServerClock(); // It may be another server, or the same one restarted.
    /** @type {Map<number, number>} */
    const sentAt = new Map();
    let pings = 0;
    let pingedAt = -Infinity;
    this.#unansweredSince = performance.now();

    const dueInMs = () => {
      if (pings < FIRST_PINGS) return pingedAt + FIRST_PING_MS - performance.now();
      return Math.min(pingedAt + PING_MS, this.#spokeAt + this.#quietMs) - performance.now();
    };

    const ping = () => {
      if (this.#socket !== socket) return;
      // Counted from a question, not from the last answer: a hidden tab's timers run seldom.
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
      this.send(["ping", pings, this.clock.roundTripMs]); // The server sets up by this figure.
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
    if (Object.values(FINAL).includes(code)) return;
    setTimeout(() => this.connect(), code === BUSY ? busyRetryMs() : RETRY_MS);
  }
}
