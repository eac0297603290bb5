// Converts the page's time to the time on the audio clock that is being heard at that instant.

const SMOOTHING = 0.02;
const JUMP_MS = 30;
/** Bluetooth headphones add up to 650 ms. */
const MAX_LATENCY_S = 1.5;
/**
 * On PulseAudio, asking Firefox for the output latency can freeze the tab for good. The player's
 * calibration makes up for the latency instead.
 */
const MUST_NOT_ASK_LATENCY = /X11.*Firefox\//.test(globalThis.navigator?.userAgent ?? "");

export class AudioClock {
  #offsetMs = Number.NaN;
  #context;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** The audio clock moves in steps, so its readings are averaged. Call this once a frame. */
  sync() {
    const offsetMs = this.#read();
    const errorMs = offsetMs - this.#offsetMs;
    this.#offsetMs = Math.abs(errorMs) < JUMP_MS ? this.#offsetMs + SMOOTHING * errorMs : offsetMs;
  }

  /** @param {number} pageMs */
  heardAt(pageMs) {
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
