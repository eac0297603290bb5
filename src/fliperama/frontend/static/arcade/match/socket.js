// A match's socket: it measures the link, notices when it has died, and opens another.

/** @import { Input } from "./game.js" */

import { ServerClock } from "./clock.js";

/** A player sends a message at least this often, so that the server knows that they are there. */
const QUIET_MS = 500;
/** Spectators, and players who are sending inputs, ping this often to keep the clock right. */
const PING_MS = 2000;
/** From this long after a ping, an input carries the next one. */
const CARRIED_PING_MS = PING_MS - QUIET_MS;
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
  #pingedAt = -Infinity;
  /** The unanswered input that carries a ping. @type {{ sequence: number, sentAt: number } | null} */
  #carrier = null;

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

  /**
   * Sends an input. A mark, and a ping that is nearly due, go in the same message.
   * @type {(sequence: number, input: Input, mark: number | null) => void}
   */
  sendInput(sequence, input, mark) {
    const sentAt = performance.now();
    if (!this.#carrier && sentAt - this.#pingedAt >= CARRIED_PING_MS) {
      this.#carrier = { sequence, sentAt };
      this.send(["act", sequence, ...input, mark, this.clock.roundTripMs]);
    } else {
      this.send(["act", sequence, ...input, ...(mark === null ? [] : [mark])]);
    }
  }

  /**
   * An input leaves at the start of a frame, so its answer may have waited for the drawing, which
   * would skew the clock. A slow answer is therefore ignored, and the usual ping goes out on time.
   * @param {any[]} answer An `ack` or a `dropped`.
   */
  #takeCarriedEcho([, sequence, , , , serverMs]) {
    if (!this.#carrier || this.#carrier.sequence !== sequence) return;
    const [{ sentAt }, now] = [this.#carrier, performance.now()];
    this.#carrier = null;
    if (serverMs === undefined || !this.clock.isQuick(now - sentAt)) return;
    this.clock.sample(sentAt, serverMs, now);
    this.#pingedAt = Math.max(this.#pingedAt, sentAt);
  }

  /** @param {WebSocket} socket */
  #listen(socket) {
    this.#socket = socket;
    this.clock = new ServerClock(); // It may be another server, or the same one restarted.
    /** @type {Map<number, number>} */
    const sentAt = new Map();
    let pings = 0;
    this.#pingedAt = -Infinity;
    this.#carrier = null;
    this.#unansweredSince = performance.now();

    const dueInMs = () => {
      if (pings < FIRST_PINGS) return this.#pingedAt + FIRST_PING_MS - performance.now();
      return (
        Math.min(this.#pingedAt + PING_MS, this.#lastSentAt + this.#quietMs) - performance.now()
      );
    };

    const ping = () => {
      if (this.#socket !== socket) return;
      // Count from an unanswered message, not from the last answer: a hidden tab seldom pings.
      if (performance.now() - this.#unansweredSince > this.#silenceMs) return this.#lose(0);
      if (dueInMs() < 1 && this.send(["ping", pings, this.clock.roundTripMs])) {
        this.#pingedAt = performance.now();
        sentAt.set(pings++, this.#pingedAt);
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
      if (message[0] === "ack" || message[0] === "dropped") this.#takeCarriedEcho(message);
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
