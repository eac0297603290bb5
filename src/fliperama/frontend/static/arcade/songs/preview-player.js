// Plays a song with a click track, both by the audio clock, just as the game will play it.

import { createAudioContext } from "../audio.js";
import { AudioClock } from "../audio-clock.js";
import { loadAudio } from "../load-audio.js";

const LEAD_S = 0.05;
const SCHEDULE_MS = 150;
const MUSIC_GAIN = 0.45;

export class PreviewPlayer {
  #context = createAudioContext();
  #clock = new AudioClock(this.#context);
  #music = new GainNode(this.#context, { gain: MUSIC_GAIN });
  /** @type {Promise<AudioBuffer> | null} */ #buffer = null;
  /** @type {AudioBufferSourceNode | null} */ #source = null;
  /** The audio clock's time at the start of the song. */
  #zeroMs = 0;
  #pausedAtMs = 0;
  #clickedToMs = 0;
  #url;
  #calibrationMs;

  /**
   * @param {string} url
   * @param {number} calibrationMs How late the player hears the sound.
   */
  constructor(url, calibrationMs) {
    this.#url = url;
    this.#calibrationMs = calibrationMs;
    this.#music.connect(this.#context.destination);
  }

  get isPlaying() {
    return this.#source !== null;
  }

  /** The position in the song that is heard at this page time. @param {number} pageMs */
  at(pageMs) {
    if (!this.#source) return this.#pausedAtMs;
    return Math.max(
      this.#pausedAtMs,
      this.#clock.heardAt(pageMs) - this.#zeroMs - this.#calibrationMs,
    );
  }

  /** The song is fetched when it is first wanted. */
  async play() {
    const context = this.#context;
    this.#buffer ??= loadAudio(context, new URL(this.#url, location.href)).then((audio) => {
      if (typeof audio === "string") throw new Error(`The song is ${audio}`);
      return audio;
    });
    const [buffer] = await Promise.all([this.#buffer, context.resume()]).catch((error) => {
      this.#buffer = null;
      throw error;
    });
    if (this.#source) return;
    const when = context.currentTime + LEAD_S;
    this.#source = new AudioBufferSourceNode(context, { buffer });
    this.#source.connect(this.#music);
    this.#source.start(when, this.#pausedAtMs / 1000);
    this.#zeroMs = 1000 * when - this.#pausedAtMs;
    this.#clickedToMs = this.#pausedAtMs;
    this.#clock.sync();
  }

  pause() {
    this.#pausedAtMs = this.at(performance.now());
    this.#source?.stop();
    this.#source = null;
  }

  /** @param {number} ms */
  seek(ms) {
    const wasPlaying = this.isPlaying;
    this.pause();
    this.#pausedAtMs = ms;
    if (wasPlaying) this.play();
  }

  /** Schedules the clicks that are due soon. Call this once a frame. @param {number[]} timesMs */
  click(timesMs) {
    if (!this.#source) return;
    this.#clock.sync();
    const nowMs = 1000 * this.#context.currentTime - this.#zeroMs;
    const [from, until] = [Math.max(this.#clickedToMs, nowMs), nowMs + SCHEDULE_MS];
    for (const ms of new Set(timesMs.filter((time) => from <= time && time < until))) {
      this.#tick((this.#zeroMs + ms) / 1000);
    }
    this.#clickedToMs = Math.max(from, until);
  }

  /** @param {number} when */
  #tick(when) {
    const tone = new OscillatorNode(this.#context, { frequency: 1760 });
    const envelope = new GainNode(this.#context);
    envelope.gain.setValueAtTime(0.5, when).exponentialRampToValueAtTime(0.001, when + 0.05);
    tone.connect(envelope).connect(this.#context.destination);
    tone.start(when);
    tone.stop(when + 0.05);
  }
}
