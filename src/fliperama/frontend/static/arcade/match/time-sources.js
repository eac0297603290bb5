// The three sources of a browser's match time: the server, its own frames, or the game's clock.

/** @import { Timekeeper } from "./game.js" */

const MAX_SOLO_FRAME_MS = 100;
const SOLO_CATCH_UP = 1.02;
const SOLO_LEAD_MS = 250;
const MAX_AHEAD_MS = 150;
/** This and a link's longest stall together stay within the server's 10 s wait for an input. */
const MAX_BEHIND_MS = 1500;
/** A player sees at least this much of the count-in, however late the news of it comes. */
const RUN_UP_MS = 1500;

/**
 * @typedef {object} FrameTimes
 * @property {number} nowMs The page's clock.
 * @property {number} serverMs The server's match time, as near as we know it.
 * @property {number} shownMs The match time of the last frame.
 * @property {number} undecidedMs When the next decision falls that we cannot predict.
 * @property {number | null} resumesAtMs Where the count-in ends. Null for someone who only watches.
 *
 * @typedef {object} TimeSource
 * @property {(times: FrameTimes) => number | null} next The match time for this frame, or null if
 *   it has fallen so far behind the server's that play must start again with a count-in.
 * @property {() => void} stop
 * @property {(countInMs: number) => boolean} isPlayable
 * @property {number} guardMs How long after its moment an input may still reach the game.
 */

/** Keeps up with the server, because others play on the same clock. @returns {TimeSource} */
export function serverTimeSource() {
  return {
    next: ({ serverMs, shownMs }) => Math.max(shownMs, serverMs),
    stop() {},
    isPlayable: (countInMs) => countInMs === 0,
    guardMs: 0,
  };
}

/**
 * For a match with one socket. A slow frame or a late decision stalls the game, and skips nothing.
 * @returns {TimeSource}
 */
export function soloTimeSource() {
  let lastMs = 0;
  return {
    ...serverTimeSource(),
    next({ nowMs, serverMs, shownMs, undecidedMs }) {
      const stepMs = Math.min(nowMs - lastMs, MAX_SOLO_FRAME_MS) * SOLO_CATCH_UP;
      lastMs = nowMs;
      return Math.max(shownMs, Math.min(serverMs, shownMs + stepMs, undecidedMs + SOLO_LEAD_MS));
    },
  };
}

/**
 * Follows the game's own clock. It is reset only if it strays so far that inputs are refused.
 * It never skips ahead for a player, who would lose the notes in between.
 * @type {(timekeeper: Timekeeper) => TimeSource}
 */
export function gameTimeSource(timekeeper) {
  let isRunning = false;
  return {
    next({ nowMs, serverMs, resumesAtMs }) {
      if (!isRunning) timekeeper.start(Math.min(serverMs, (resumesAtMs ?? Infinity) - RUN_UP_MS));
      isRunning = true;
      const aheadMs = timekeeper.at(nowMs) - serverMs;
      if (aheadMs < -MAX_BEHIND_MS && resumesAtMs !== null) return null;
      if (aheadMs > MAX_AHEAD_MS || aheadMs < -MAX_BEHIND_MS) timekeeper.start(serverMs);
      return timekeeper.at(nowMs);
    },
    stop() {
      isRunning = false;
      timekeeper.stop();
    },
    isPlayable: () => true,
    guardMs: 80,
  };
}
