// Estimates the server's clock from the answers to pings.

const SAMPLES = 12;
const SLEW = 0.03;
const JUMP_MS = 200;

export class ServerClock {
  /** @type {{ roundTripMs: number, offsetMs: number }[]} */
  #samples = [];
  #offsetMs = 0;
  #readAtMs = 0;

  get roundTripMs() {
    return Math.round(this.#byRoundTrip()[this.#samples.length >> 1]?.roundTripMs ?? 0);
  }

  /** @type {(sentMs: number, serverMs: number, receivedMs: number) => void} */
  sample(sentMs, serverMs, receivedMs) {
    const offsetMs = serverMs - (sentMs + receivedMs) / 2;
    this.#samples.push({ roundTripMs: receivedMs - sentMs, offsetMs });
    this.#samples = this.#samples.slice(-SAMPLES);
  }

  /**
   * The server's time. Small corrections are spread out, so that the game never visibly skips.
   * @param {number} nowMs
   */
  at(nowMs) {
    // The quickest answer spent the least time in queues, so it is the least lopsided.
    const error = (this.#byRoundTrip()[0]?.offsetMs ?? 0) - this.#offsetMs;
    const step = Math.abs(error) > JUMP_MS ? Infinity : SLEW * Math.abs(nowMs - this.#readAtMs);
    this.#offsetMs += Math.sign(error) * Math.min(Math.abs(error), step);
    this.#readAtMs = nowMs;
    return nowMs + this.#offsetMs;
  }

  #byRoundTrip() {
    return [...this.#samples].sort((a, b) => a.roundTripMs - b.roundTripMs);
  }
}
