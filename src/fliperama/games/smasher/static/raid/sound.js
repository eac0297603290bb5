// Plays a raid's song against the server's clock, with the tap-along's clicks before it.

/** @import { Speaker } from "#arcade/audio.js" */
/** @import { Material } from "./run.js" */

import { SongPlayer } from "../song-player.js";
import { CLICKS_MS, MEASURED_MS } from "./tap-along.js";

/** The song is started again in the right place if it has strayed this far. */
const MAX_DRIFT_MS = 30;
const MIN_RESTART_GAP_MS = 1000;
const SCHEDULE_AHEAD_MS = 300;

export class RaidSound {
  #startedAtMs = -Infinity;
  #isStarted = false;
  #clickedToMs = -Infinity;
  #speaker;
  #material;

  /** @param {Speaker} speaker @param {Material} material @param {SongPlayer} [song] */
  constructor(speaker, material, song = new SongPlayer(speaker)) {
    this.#speaker = speaker;
    this.#material = material;
    this.song = song;
  }

  /**
   * Loads the song, and keeps its clock in step. Call it on every frame.
   * @type {(hasEnded: boolean, seconds: number) => void}
   */
  follow(hasEnded, seconds) {
    const state = { chart: this.#material.charts[0], runs: [] };
    this.song.follow({ state, ended: hasEnded, seconds });
    if (this.#material.startMs > 0) this.#click();
  }

  /**
   * The song is played early by the delay, so that it is heard on time. The clicks that measure
   * the delay are not.
   * @type {(time: number, delayMs: number) => void}
   */
  keepTo(time, delayMs) {
    const nowMs = performance.now();
    const dueMs = this.#material.startMs > 0 && time < MEASURED_MS ? time : time + delayMs;
    const hasStrayed = !this.#isStarted || !(Math.abs(this.song.at(nowMs) - dueMs) <= MAX_DRIFT_MS);
    if (!hasStrayed || nowMs - this.#startedAtMs < MIN_RESTART_GAP_MS) return;
    this.song.start(dueMs);
    [this.#isStarted, this.#startedAtMs] = [true, nowMs];
  }

  stop() {
    this.song.stop();
    this.#isStarted = false;
  }

  #click() {
    const { zeroS } = this.song;
    if (zeroS === null) return;
    const nowMs = 1000 * (this.#speaker.context.currentTime - zeroS);
    const hasGoneBack = this.#clickedToMs > nowMs + 2 * SCHEDULE_AHEAD_MS;
    const fromMs = hasGoneBack ? nowMs : Math.max(nowMs, this.#clickedToMs);
    this.#clickedToMs = Math.max(fromMs, nowMs + SCHEDULE_AHEAD_MS);
    for (const ms of CLICKS_MS.filter((ms) => fromMs <= ms && ms < this.#clickedToMs)) {
      const click = { hz: 1100, toHz: 700, seconds: 0.12, gain: 1, at: zeroS + ms / 1000 };
      this.#speaker.play({ ...click, wave: "triangle" }, this.#speaker.guides);
    }
  }
}
