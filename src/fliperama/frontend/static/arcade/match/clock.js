// Estimates the server's clock from the answers to pings.

const SAMPLES = 12;
/** Clocks drift, so the best sample counts as this much slower for each millisecond of its age. */
const AGEING = 0.002;
/** The share of elapsed time by which a small error is corrected. */
const SLEW = 0.03;
const JUMP_MS = 200;
const QUICK_MARGIN_MS = 1;

export class ServerClock {
  /** @type {number[]} */
  #roundTripsMs = [];
  /** The quickest answer spent the least time in queues, so its two legs are the most equal. */
  #best = { roundTripMs: Infinity, offsetMs: 0, receivedMs: 0 };
  #offsetMs = 0;
  #readAtMs = 0;

  get isSet() {
    return this.#roundTripsMs.length > 0;
  }

  get roundTripMs() {
    return Math.round(
      this.#roundTripsMs.toSorted((a, b) => a - b)[this.#roundTripsMs.length >> 1] ?? 0,
    );
  }

  /** Whether a round trip is as quick as any of late. @param {number} roundTripMs */
  isQuick(roundTripMs) {
    return roundTripMs <= Math.min(...this.#roundTripsMs) + QUICK_MARGIN_MS;
  }

  /** @type {(sentMs: number, serverMs: number, receivedMs: number) => void} */
  sample(sentMs, serverMs, receivedMs) {
    const roundTripMs = receivedMs - sentMs;
    this.#roundTripsMs = [...this.#roundTripsMs, roundTripMs].slice(-SAMPLES);
    if (roundTripMs <= this.#best.roundTripMs + AGEING * (receivedMs - this.#best.receivedMs)) {
      this.#best = { roundTripMs, offsetMs: serverMs - (sentMs + receivedMs) / 2, receivedMs };
    }
  }

  /**
   * The server's time. Small corrections are spread out, so that the game never visibly skips.
   * @param {number} nowMs
   */
  at(nowMs) {
    const error = this.#best.offsetMs - this.#offsetMs;
    const step = Math.abs(error) > JUMP_MS ? Infinity : SLEW * Math.abs(nowMs - this.#readAtMs);
    this.#offsetMs += Math.sign(error) * Math.min(Math.abs(error), step);
    this.#readAtMs = nowMs;
    return nowMs + this.#offsetMs;
  }
}
