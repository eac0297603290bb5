// A match's socket: it measures the link, notices when it has died, and opens another.

import { ServerClock } from "./clock.js";

const PING_MS = 500;
const FIRST_PING_MS = 40;
const FIRST_PINGS = 5;
const RETRY_MS = 500;

/** The server's reasons for closing, as in `contracts/sockets.py`, after which we stay away. */
export const FINAL = { done: 1000, replaced: 4005, loggedOut: 4006, full: 4007 };

/**
 * @typedef {object} LinkEvents
 * @property {(message: any[]) => void} received
 * @property {() => void} measured The clock is good enough to play by.
 * @property {(code: number) => void} lost
 */

export class Link {
  clock = new ServerClock();
  /** @type {WebSocket | null} */ #socket = null;
  #open;
  #events;
  #silenceMs;

  /**
   * @param {() => Promise<WebSocket | null>} open Gives null if the player may no longer connect.
   * @param {number} silenceMs How long a ping may go unanswered.
   * @param {LinkEvents} events
   */
  constructor(open, silenceMs, events) {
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
    return true;
  }

  /** @param {WebSocket} socket */
  #attend(socket) {
    this.#socket = socket;
    this.clock = new ServerClock(); // It may be another server, or the same one restarted.
    /** @type {Map<number, number>} */
    const sentAt = new Map();
    let pings = 0;
    let unansweredSince = performance.now();

    const ping = () => {
      if (this.#socket !== socket) return;
      // Counted from a ping, not from the last answer: a hidden tab's timers run seldom.
      if (performance.now() - unansweredSince > this.#silenceMs) return this.#lose(0);
      if (this.send(["ping", pings, this.clock.roundTripMs])) {
        sentAt.set(pings++, performance.now());
        unansweredSince = Math.min(unansweredSince, performance.now());
      }
      setTimeout(ping, pings < FIRST_PINGS ? FIRST_PING_MS : PING_MS);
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
      unansweredSince = Infinity;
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
    if (!Object.values(FINAL).includes(code)) setTimeout(() => this.connect(), RETRY_MS);
  }
}
