// Loads and plays the song, and serves as the match's clock.

/** @import { Speaker } from "#arcade/audio.js" */
/** @import { Chart } from "./rules.js" */

import { AudioClock } from "#arcade/audio-clock.js";
import { gettext } from "#arcade/i18n.js";
import { loadAudio } from "#arcade/load-audio.js";
import { preferences } from "./preferences.js";
import { stretch } from "./time-stretch.js";

const RETRY_MS = 3000;
/** This is under the 30 s after which a player who keeps a rival waiting loses the seat. */
const MAX_COPY_WAIT_MS = 20_000;
const LEAD_S = 0.03;
const FADE_S = 0.3;
const FADE_OUT_S = 0.7;

export class SongPlayer {
  /** Why the song is played in silence, if it is. */
  silenceReason = "";
  /** @type {Chart | null} */ #chart = null;
  /** @type {AudioBuffer | null} */ #buffer = null;
  /** @type {{ source: AudioBufferSourceNode, fader: GainNode } | null} */ #playing = null;
  #hasFailed = false;
  /**
   * The time after which the match stops waiting for the server to make an MP3 copy of the song.
   */
  #waitUntilMs = Infinity;
  /** The instant of the audio clock that the player takes for match time 0. */
  #originMs = 0;
  #calibrationMs = 0;
  /** While time runs with no sound: the page's time at match time 0. @type {number | null} */
  #silentFromMs = null;
  #speaker;
  #clock;

  /** @param {Speaker} speaker */
  constructor(speaker) {
    this.#speaker = speaker;
    this.#clock = new AudioClock(speaker.context);
  }

  get obstacle() {
    if (this.#hasFailed) return gettext("The song did not load. Trying again…");
    if (!this.#buffer) return gettext("Loading the song…");
    if (this.#speaker.context.state === "running") return "";
    return gettext("The browser is blocking the sound. Press a key or tap to allow it.");
  }

  /** Where match time 0 is on the audio clock, calibration included. Null unless it is playing. */
  get zeroS() {
    return this.#playing ? (this.#originMs - this.#calibrationMs) / 1000 : null;
  }

  /** @param {{ state: { chart: Chart, runs: unknown[] }, ended: boolean, seconds: number }} view */
  follow({ state, ended, seconds }) {
    const isNew = state.chart.show.audio !== this.#chart?.show.audio;
    this.#chart = state.chart;
    if (isNew) {
      if (state.runs.length > 1) this.#waitUntilMs = Date.now() + MAX_COPY_WAIT_MS;
      this.#buffer = null;
      this.#load(state.chart);
    }
    this.#clock.sync();
    // A spectator's match does not wait for the song, which joins in when it can.
    if (this.#silentFromMs !== null && !this.obstacle) this.start(this.at(performance.now()));
    if (!this.#playing) return;
    if (ended) this.#playing.fader.gain.value *= Math.exp(-seconds / FADE_OUT_S);
    else if (this.#calibrationMs !== preferences.calibrationMs)
      this.start(this.at(performance.now()));
  }

  /**
   * Calibration shifts the sound and leaves match time alone, so the picture moves with the judging.
   * @param {number} matchMs
   */
  start(matchMs) {
    this.stop();
    this.#clock.sync();
    this.#originMs = this.#clock.heardAt(performance.now()) - matchMs;
    this.#silentFromMs = this.obstacle ? performance.now() - matchMs : null;
    if (!this.#chart || this.obstacle) return;
    const { context, music } = this.#speaker;
    const { show } = this.#chart;
    const fromS = needsEditing(show) ? 0 : show.fromMs / 1000;
    this.#calibrationMs = preferences.calibrationMs;
    const zero = (this.#originMs - this.#calibrationMs) / 1000;
    const when = Math.max(zero, zero - fromS, context.currentTime + LEAD_S);
    const end = zero + this.#chart.lengthMs / 1000;
    if (when >= end) return;
    const source = new AudioBufferSourceNode(context, {
      buffer: this.#buffer,
      loop: Boolean(show.loopMs),
    });
    const [ending, fader] = [new GainNode(context), new GainNode(context)];
    ending.gain.setValueAtTime(1, Math.max(when, end - FADE_S)).linearRampToValueAtTime(0, end);
    source.connect(ending).connect(fader).connect(music);
    source.start(
      when,
      Math.max(0, fromS + when - zero) % (show.loopMs ? show.loopMs / 1000 : Infinity),
    );
    source.stop(end);
    this.#playing = { source, fader };
  }

  stop() {
    this.#playing?.source.stop();
    this.#playing = this.#silentFromMs = null;
  }

  /** @param {number} pageMs */
  at(pageMs) {
    if (this.#silentFromMs !== null) return pageMs - this.#silentFromMs;
    return this.#clock.heardAt(pageMs) - this.#originMs;
  }

  /**
   * Decodes the whole song, because a buffer starts at an exact sample and an audio element does
   * not.
   * @param {Chart} chart
   */
  async #load(chart) {
    const { context } = this.#speaker;
    try {
      const audio = await loadAudio(context, new URL(chart.show.audio, import.meta.url), () =>
        this.#wait(),
      );
      this.silenceReason = "";
      if (audio === "missing") {
        this.silenceReason = gettext("No sound: this song is private, or was removed.");
      } else if (audio === "undecodable") {
        this.silenceReason = gettext("No sound: this browser cannot play this song's format.");
      }
      this.#buffer =
        typeof audio === "string"
          ? context.createBuffer(1, 1, context.sampleRate)
          : await edited(audio, chart);
      this.#hasFailed = false;
      if (this.#playing) this.start(this.at(performance.now()));
    } catch {
      this.#hasFailed = !this.#buffer;
      setTimeout(() => this.#load(chart), RETRY_MS);
    }
  }

  /** If the copy takes too long, the match starts in silence and the song joins in later. */
  #wait() {
    if (this.#buffer || Date.now() < this.#waitUntilMs) return;
    const { context } = this.#speaker;
    this.#buffer = context.createBuffer(1, 1, context.sampleRate);
    this.#hasFailed = false;
    this.silenceReason = gettext("Loading the song…");
  }
}

/** @param {Chart["show"]} show */
const needsEditing = ({ ratePercent, loopMs }) => ratePercent !== 100 || Boolean(loopMs);

/**
 * For a play at another speed or in a loop: the audio from match time 0, at that speed.
 * @type {(audio: AudioBuffer, chart: Chart) => Promise<AudioBuffer>}
 */
async function edited(audio, { show, lengthMs }) {
  if (!needsEditing(show)) return audio;
  const { sampleRate, numberOfChannels } = audio;
  const length = Math.round(((show.loopMs || lengthMs) * sampleRate) / 1000);
  const result = new AudioBuffer({ length, sampleRate, numberOfChannels });
  const [channels, results] = [audio, result].map((buffer) =>
    Array.from({ length: numberOfChannels }, (_, n) => buffer.getChannelData(n)),
  );
  const from = (show.fromMs * sampleRate) / 1000;
  await stretch(channels, results, { sampleRate, from, rate: show.ratePercent / 100 });
  return result;
}
