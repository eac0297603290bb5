// Tells which instant of the audio clock is being heard at a given instant of the page's clock.

const SMOOTHING = 0.02;
const JUMP_MS = 30;
/** Bluetooth headphones add up to 650 ms. */
const MAX_LATENCY_S = 1.5;
/** On PulseAudio, asking Firefox can freeze the tab for good. Calibration makes up for the latency. */
const MUST_NOT_ASK_LATENCY = /X11.*Firefox\//.test(globalThis.navigator?.userAgent ?? "");

export class AudioClock {
  #offsetMs = Number.NaN;
  #context;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** The audio clock moves in steps, so its readings are averaged. Call this once a frame. */
  listen() {
    const offsetMs = this.#read();
    const errorMs = offsetMs - this.#offsetMs;
    this.#offsetMs = Math.abs(errorMs) < JUMP_MS ? this.#offsetMs + SMOOTHING * errorMs : offsetMs;
  }

  /** @param {number} pageMs */
  hearsMs(pageMs) {
    return pageMs + this.#offsetMs;
  }

  #read() {
    const context = this.#context;
    if (MUST_NOT_ASK_LATENCY) return 1000 * context.currentTime - performance.now();
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    // Up to version 17, Safari divides `contextTime` by the sample rate (WebKit bug 264247).
    const errorS = Math.abs(context.currentTime - (contextTime ?? 0));
    const isPlausible = errorS < Math.min(MAX_LATENCY_S, context.currentTime / 2);
    return contextTime && performanceTime && isPlausible
      ? 1000 * contextTime - performanceTime
      : 1000 * (context.currentTime - (context.outputLatency || 0)) - performance.now();
  }
}
