// One player's link to the server: a TCP proxy that can stall, or lose its connections.

import { connect, createServer } from "node:net";

/** @typedef {"up" | "down"} Direction */

export class BreakableLink {
  /** The directions in which bytes wait. @type {Direction[]} */ #stalled = [];
  /** @type {Set<(atLeast?: number) => void>} */ #pumps = new Set();
  /** @type {Set<(tellsBrowser: boolean) => void>} */ #breakers = new Set();
  #server;
  #delayMs;

  /**
   * @param {number} serverPort
   * @param {number} roundTripMs
   */
  constructor(serverPort, roundTripMs) {
    this.#delayMs = roundTripMs / 2;
    this.#server = createServer({ noDelay: true }, (near) => {
      this.#join(near, connect({ port: serverPort, host: "127.0.0.1", noDelay: true }));
    });
  }

  /** @returns {Promise<number>} The port. */
  async listen() {
    await new Promise((resolve) => this.#server.listen(0, "127.0.0.1", () => resolve(null)));
    return /** @type {import("node:net").AddressInfo} */ (this.#server.address()).port;
  }

  /** With no directions, the stall ends and all that waited arrives. @param {Direction[]} ways */
  stall(...ways) {
    this.#stalled = ways;
    for (const pump of this.#pumps) pump();
  }

  /** The stall goes on, but the oldest of what waits in each direction gets through. */
  trickle() {
    for (const pump of this.#pumps) pump(1);
  }

  /**
   * Every connection ends, and the bytes on their way are lost.
   * @param {boolean} tellsBrowser If not, the browser's end stays open and hears nothing more.
   */
  reset(tellsBrowser) {
    for (const breaker of this.#breakers) breaker(tellsBrowser);
  }

  /** @type {(near: import("node:net").Socket, far: import("node:net").Socket) => void} */
  #join(near, far) {
    let isBroken = false;
    for (const [way, from, to] of /** @type {const} */ ([
      ["up", near, far],
      ["down", far, near],
    ])) {
      /** Null is the end of the stream. @type {(Buffer | null)[]} */
      const waiting = [];
      const pump = (atLeast = 0) => {
        if (isBroken) return;
        const count = this.#stalled.includes(way) ? atLeast : waiting.length;
        for (const bytes of waiting.splice(0, count)) bytes ? to.write(bytes) : to.end();
      };
      /** @param {Buffer | null} bytes */
      const carry = (bytes) => setTimeout(() => waiting.push(bytes) && pump(), this.#delayMs);
      from.on("data", carry).on("close", () => carry(null));
      from.on("error", () => {}); // A close follows.
      this.#pumps.add(pump);
    }
    this.#breakers.add((tellsBrowser) => {
      isBroken = true;
      far.destroy();
      if (tellsBrowser) near.destroy();
    });
  }
}
