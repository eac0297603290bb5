// Tells which instant of the audio clock is being heard at a given instant of the page's clock.

const SMOOTHING = 0.02;
const JUMP_MS = 30;

export class Ear {
  #offsetMs = Number.NaN;
  #context;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** The audio clock moves in steps, so its readings are averaged. Call this once a frame. */
  listen() {
    const context = this.#context;
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    const offsetMs =
      contextTime && performanceTime
        ? 1000 * contextTime - performanceTime
        : 1000 * (context.currentTime - (context.outputLatency || 0)) - performance.now();
    const errorMs = offsetMs - this.#offsetMs;
    this.#offsetMs = Math.abs(errorMs) < JUMP_MS ? this.#offsetMs + SMOOTHING * errorMs : offsetMs;
  }

  /** @param {number} pageMs */
  hearsMs(pageMs) {
    return pageMs + this.#offsetMs;
  }
}
