// A phone's Wi-Fi: it delays each message by a varying time, keeps their order, and can stall.

import WebSocket from "ws";

/** Each way, a message's delay varies by up to this much, though never below 0. */
const JITTER_MS = 15;
/** What a WebSocket frame adds to its text. */
const HEADER_BYTES = 2;

/** The same clock as the server's. */
export const monotonicMs = () => Number(process.hrtime.bigint()) / 1e6;

export class Link {
  receivedBytes = 0;
  /** Called as a message is written to the server. @type {(text: string) => void} */
  onWritten = () => {};
  /** Called as a message reaches the page. @type {(text: string) => void} */
  onDelivered = () => {};
  #stalledUntilMs = 0;
  #oneWayMs;
  #random;

  /** @param {number} roundTripMs @param {() => number} random */
  constructor(roundTripMs, random) {
    this.#oneWayMs = roundTripMs / 2;
    this.#random = random;
  }

  /** @param {number} ms */
  stall(ms) {
    this.#stalledUntilMs = performance.now() + ms;
  }

  /** Waits as long as a request would. */
  async roundTrip() {
    for (const way of [this.#way(), this.#way()]) {
      await new Promise((resolve) => way(() => resolve(null)));
    }
  }

  /** What a page takes for a WebSocket. @type {(url: string) => globalThis.WebSocket} */
  open(url) {
    const [real, up, down] = [new WebSocket(url), this.#way(), this.#way()];
    /** @param {string} text */
    const write = (text) => {
      if (real.readyState !== WebSocket.OPEN) return;
      real.send(text);
      this.onWritten(text);
    };
    /** @type {any} */
    const socket = {
      readyState: 0,
      send: (/** @type {string} */ text) => up(() => write(text)),
      close: () => up(() => real.terminate()),
    };
    real.on("open", () => down(() => Object.assign(socket, { readyState: 1 })));
    real.on("message", (data) => {
      const text = String(data);
      this.receivedBytes += text.length + HEADER_BYTES;
      down(() => {
        this.onDelivered(text);
        socket.onmessage({ data: text });
      });
    });
    real.on("close", (code) => down(() => socket.onclose({ code })));
    real.on("error", () => {}); // A close always follows.
    return socket;
  }

  /** One direction of one connection. @returns {(arrive: () => void) => void} */
  #way() {
    /** @type {{ dueMs: number, arrive: () => void }[]} */
    const queue = [];
    const pump = () => {
      const waitMs = () => Math.max(queue[0].dueMs, this.#stalledUntilMs) - performance.now();
      while (queue.length > 0 && waitMs() <= 0.5) {
        queue[0].arrive();
        queue.shift();
      }
      if (queue.length > 0) setTimeout(pump, waitMs());
    };
    return (arrive) => {
      const delayMs = Math.max(0, this.#oneWayMs + JITTER_MS * (2 * this.#random() - 1));
      if (queue.push({ dueMs: performance.now() + delayMs, arrive }) === 1)
        setTimeout(pump, delayMs);
    };
  }
}
