// Plays a raid's replay from the frames that its screens were sent.

/** @import { Setup } from "../match/game.js" */
/** @import { Showing } from "./game.js" */

/** @typedef {{ time: number }} Frame */

export class RecordingPlayer {
  ms = 0;
  focus = 0;
  #next = 0;
  #isFresh = true;
  #setup;
  #frames;

  /** @param {{ setup: Setup, frames: Frame[] }} replay */
  constructor({ setup, frames }) {
    this.#setup = setup;
    this.#frames = frames;
    this.lengthMs = frames[frames.length - 1].time;
  }

  /** Each frame is whole, so only the last one before that time is shown. @param {number} ms */
  seek(ms) {
    this.#next = Math.max(
      0,
      this.#frames.findLastIndex(({ time }) => time <= ms),
    );
    [this.ms, this.#isFresh] = [ms, true];
  }

  /** @type {(ms: number) => Showing<Frame>} */
  playTo(ms) {
    const [from, fresh] = [this.#next, this.#isFresh];
    while (this.#frames[this.#next]?.time <= ms) this.#next++;
    [this.ms, this.#isFresh] = [ms, false];
    const frames = this.#frames.slice(from, this.#next);
    return { setup: this.#setup, time: ms, frames, playing: true, fresh, isLive: false };
  }
}
