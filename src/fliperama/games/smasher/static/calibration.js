// Measures how late a player hears the sound: they tap along with every fourth click.

import { AudioClock } from "#arcade/audio-clock.js";

export const TAPS = 6;
export const MAX_CALIBRATION_MS = 1000;
/** A bar is over twice the largest delay, so each tap has one click that it can belong to. */
const BAR_MS = 2400;
const SLIP_MS = 100;
const BARS = 12;
const LEAD_MS = 400;

/**
 * @param {number[]} tapsMs From any one of the loud clicks.
 * @returns {number | null} Their median lateness, or null if more than one tap is far from it.
 */
export function latenessOf(tapsMs) {
  const errors = tapsMs.map((ms) => ms - BAR_MS * Math.round(ms / BAR_MS)).sort((a, b) => a - b);
  const median = (errors[(errors.length - 1) >> 1] + errors[errors.length >> 1]) / 2;
  if (errors.filter((error) => Math.abs(error - median) > SLIP_MS).length > 1) return null;
  return Math.max(-MAX_CALIBRATION_MS, Math.min(MAX_CALIBRATION_MS, Math.round(median)));
}

export class Metronome {
  /** @type {number[]} */ tapsMs = [];
  #clock;
  #loudMs;
  #clicks;

  /**
   * The clicks bypass the mute and the volumes, since the player has just asked to hear them.
   * @param {AudioContext} context
   * @param {() => void} onEnd
   */
  constructor(context, onEnd) {
    const first = context.currentTime + LEAD_MS / 1000;
    this.#clock = new AudioClock(context);
    this.#loudMs = 1000 * first + 0.75 * BAR_MS;
    this.#clicks = new OscillatorNode(context, { type: "triangle" });
    const envelope = new GainNode(context, { gain: 0 });
    for (let click = 0; click < 4 * BARS; click++) {
      const [at, isLoud] = [first + (click * BAR_MS) / 4000, click % 4 === 3];
      this.#clicks.frequency.setValueAtTime(isLoud ? 1320 : 660, at);
      envelope.gain.setValueAtTime(isLoud ? 0.6 : 0.2, at).setTargetAtTime(0, at, 0.025);
    }
    this.#clicks.connect(envelope).connect(context.destination);
    this.#clicks.onended = onEnd;
    this.#clicks.start();
    this.#clicks.stop(first + (BARS * BAR_MS + MAX_CALIBRATION_MS) / 1000);
  }

  /** @param {number} pageMs */
  tap(pageMs) {
    this.#clock.sync();
    this.tapsMs.push(this.#clock.heardAt(pageMs) - this.#loudMs);
  }

  stop() {
    this.#clicks.onended = null;
    this.#clicks.stop();
  }
}
