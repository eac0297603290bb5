// Chooses how much decoration a device has time for, from how long its frames take.

/**
 * @typedef {object} Detail
 * @property {number} level From 0, the least, to 5.
 * @property {number} particles The share of sparks and trails to draw, from 0 to 1.
 * @property {boolean} hasGlow
 * @property {boolean} hasAnimation Whether scenery and characters move.
 * @property {number} resolution The share of the display's pixels across that the canvas has.
 */

/** @type {Detail[]} */
export const DETAILS = [
  { level: 0, particles: 0, hasGlow: false, hasAnimation: false, resolution: 0.33 },
  { level: 1, particles: 0.25, hasGlow: false, hasAnimation: false, resolution: 0.6 },
  { level: 2, particles: 0.25, hasGlow: false, hasAnimation: false, resolution: 1 },
  { level: 3, particles: 0.25, hasGlow: false, hasAnimation: true, resolution: 1 },
  { level: 4, particles: 0.5, hasGlow: true, hasAnimation: true, resolution: 1 },
  { level: 5, particles: 1, hasGlow: true, hasAnimation: true, resolution: 1 },
];

/** A frame at 60 Hz lasts 16.7 ms, and the browser needs most of that to show what was drawn. */
const MAX_SCRIPT_MS = 5;
/** Detail rises only when scripts take under this, because the next level may cost twice as much. */
const EASY_SCRIPT_MS = 2.5;
/** A faster display that varies its rate above 60 Hz is not dropping frames. */
const MIN_PERIOD_MS = 1000 / 60;
/** No display is slower, even one that is saving power. */
const MAX_PERIOD_MS = 1000 / 30;
/** A longer gap means that the page was hidden or asleep. */
const MAX_INTERVAL_MS = 900;
/** The first frames are slow everywhere, while code is compiled and the backdrop is painted. */
const WARM_UP_MS = 1000;
const WINDOW_MS = 500;
const MIN_WINDOW_FRAMES = 6;
/** So many slow frames in a window may be chance, such as a garbage collection. */
const TOLERATED_FRAMES = 3;
const FIRST_RISE_MS = 10_000;
const MAX_RISE_MS = 160_000;

export class FrameBudget {
  detail = DETAILS[DETAILS.length - 1];
  /** @type {{ intervalMs: number, scriptMs: number }[]} */ #window = [];
  #windowMs = 0;
  #lastFrameMs = -Infinity;
  #warmUpMs = WARM_UP_MS;
  #easyMs = 0;
  #riseAfterMs = FIRST_RISE_MS;
  #hasJustRisen = false;
  #wasLate = false;

  /**
   * @param {number} frameMs When the frame began, as `requestAnimationFrame` gives it.
   * @param {number} scriptMs How long its script ran.
   */
  record(frameMs, scriptMs) {
    const intervalMs = frameMs - this.#lastFrameMs;
    this.#lastFrameMs = frameMs;
    if (intervalMs > MAX_INTERVAL_MS) return;
    this.#warmUpMs -= intervalMs;
    if (this.#warmUpMs > 0) return;
    this.#window.push({ intervalMs, scriptMs });
    this.#windowMs += intervalMs;
    if (this.#windowMs < WINDOW_MS || this.#window.length < MIN_WINDOW_FRAMES) return;
    this.#judgeWindow();
    this.#window = [];
    this.#windowMs = 0;
  }

  #judgeWindow() {
    const frames = this.#window;
    // A slow display keeps an even pace, while a struggling device misses some of its own beats.
    // The second shortest interval gives the pace, since one can be cut short by a late frame.
    const paceMs = frames.map(({ intervalMs }) => intervalMs).sort((a, b) => a - b)[1];
    const lateMs = 1.4 * Math.max(MIN_PERIOD_MS, Math.min(MAX_PERIOD_MS, paceMs));
    const late = frames.filter(({ intervalMs }) => intervalMs > lateMs).length;
    const costly = frames.filter(({ scriptMs }) => scriptMs > MAX_SCRIPT_MS).length;
    const busy = frames.filter(({ scriptMs }) => scriptMs > EASY_SCRIPT_MS).length;
    // A display that changes its rate has late frames in one window, so it takes two in a row.
    const isDropping = late > TOLERATED_FRAMES && this.#wasLate;
    this.#wasLate = late > TOLERATED_FRAMES;

    if (isDropping || costly > TOLERATED_FRAMES) {
      const isOverwhelmed = Math.max(late, costly) > 0.75 * frames.length;
      this.#lower(isOverwhelmed && !this.#hasJustRisen ? 2 : 1);
    } else if (late > 1 || busy > TOLERATED_FRAMES) {
      this.#easyMs = 0;
    } else {
      this.#easyMs += this.#windowMs;
      if (this.#easyMs >= this.#riseAfterMs) this.#raise();
    }
  }

  /** @param {number} steps */
  #lower(steps) {
    // The last rise was a mistake, so the next one waits longer and the picture does not flicker.
    if (this.#hasJustRisen) this.#riseAfterMs = Math.min(MAX_RISE_MS, 2 * this.#riseAfterMs);
    this.detail = DETAILS[Math.max(0, this.detail.level - steps)];
    this.#hasJustRisen = false;
    this.#easyMs = 0;
  }

  #raise() {
    const higher = DETAILS[this.detail.level + 1];
    this.detail = higher ?? this.detail;
    this.#hasJustRisen = higher !== undefined;
    this.#easyMs = 0;
  }
}

/**
 * Calls `draw` on every frame, and tells the budget how long it took.
 * @type {(budget: FrameBudget, draw: (nowMs: number) => void) => void}
 */
export function runFrames(budget, draw) {
  requestAnimationFrame(function drawFrame(frameMs) {
    const nowMs = performance.now();
    draw(nowMs);
    budget.record(frameMs, performance.now() - nowMs);
    requestAnimationFrame(drawFrame);
  });
}
