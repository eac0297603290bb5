// A continuous tone. It fades out unless it is updated on every frame, so a hidden tab is silent.

/** @import { Speaker } from "./audio.js" */

const GLIDE_S = 0.012;
const HOLD_S = 0.25;

/**
 * @typedef {object} Tone
 * @property {number} hz
 * @property {number} gain
 * @property {number} pan From -1, left, to 1, right.
 * @property {number} pulseHz How often it swells.
 */

export class Drone {
  #source;
  #pulse;
  #level;
  #panner;

  /**
   * @param {Speaker} speaker
   * @param {OscillatorType} wave
   */
  constructor({ context, guides }, wave) {
    this.#source = new OscillatorNode(context, { type: wave });
    this.#pulse = new OscillatorNode(context, { frequency: 0 });
    this.#level = new GainNode(context, { gain: 0 });
    this.#panner = new StereoPannerNode(context);
    const swell = new GainNode(context, { gain: 0.6 });
    this.#pulse.connect(new GainNode(context, { gain: 0.4 })).connect(swell.gain);
    this.#source.connect(swell).connect(this.#level).connect(this.#panner).connect(guides);
    this.#source.start();
    this.#pulse.start();
  }

  /** Call this once a frame. @param {Tone} tone */
  update({ hz, gain, pan, pulseHz }) {
    const { currentTime: now, state } = this.#source.context;
    if (state !== "running") return;
    this.#source.frequency.setTargetAtTime(hz, now, GLIDE_S);
    this.#pulse.frequency.setTargetAtTime(pulseHz, now, GLIDE_S);
    this.#panner.pan.setTargetAtTime(pan, now, GLIDE_S);
    this.#level.gain
      .cancelScheduledValues(now)
      .setTargetAtTime(gain, now, GLIDE_S)
      .setTargetAtTime(0, now + HOLD_S, GLIDE_S);
  }
}
