// The result's picture: the end of the winning rally, again and again in slow motion.

/** @import { Replay } from "#arcade/match/replay-player.js" */

import { find } from "#arcade/dom.js";
import { ReplayPlayer } from "#arcade/match/replay-player.js";
import { fetchReplay } from "#arcade/match/stored-replay.js";
import { Surface } from "#arcade/surface.js";
import game from "./game.js";
import * as rules from "./rules.js";

const TICK_MS = 1000 / rules.TICKS_PER_SECOND;
/** The big screen moves on after a few seconds. */
const SHOTS_SHOWN = document.body.classList.contains("projected") ? 1 : 2;
const [LEAD_IN_MS, LEAD_OUT_MS] = [300, 500];
/** The ball's last moments before the line are slower still. */
const [SLOW, SLOWEST, SLOWEST_MS] = [0.55, 0.2, 250];
const MAX_FRAME_MS = 100;

class WinningRally extends HTMLElement {
  async connectedCallback() {
    const replay = await fetchReplay(this);
    const rally = replay && lastRally(replay);
    this.hidden = !rally;
    if (!replay || !rally) return;
    const link = find("input[readonly]", HTMLInputElement, this);
    link.value = `${link.defaultValue}#${Math.floor(rally.servedMs / 1000)}x0.5`;
    find("a", HTMLAnchorElement, this).href = link.value;
    this.#play(replay, rally);
  }

  /** @type {(replay: Replay, rally: { fromMs: number, endMs: number }) => void} */
  #play(replay, { fromMs, endMs }) {
    const surface = new Surface(find("canvas", HTMLCanvasElement, this));
    const scene = game.createScene({ surface, seats: [], speaker: null });
    const pauseBox = find("input[type=checkbox]", HTMLInputElement, this);
    pauseBox.checked = surface.calm;
    const player = new ReplayPlayer(game, replay);
    player.seek(surface.calm ? endMs - TICK_MS : fromMs);
    let lastMs = performance.now();
    /** @param {number} nowMs */
    const draw = (nowMs) => {
      const speed = Math.abs(player.ms - endMs + SLOWEST_MS / 2) < SLOWEST_MS ? SLOWEST : SLOW;
      const elapsedMs = pauseBox.checked ? 0 : speed * rules.clamp(nowMs - lastMs, 0, MAX_FRAME_MS);
      scene.draw(player.playTo(player.ms + elapsedMs), elapsedMs);
      if (player.ms > endMs + LEAD_OUT_MS) player.seek(fromMs);
      lastMs = nowMs;
      if (this.isConnected) requestAnimationFrame(draw);
    };
    requestAnimationFrame(draw);
  }
}

/** Null if the match was not played to its end. @param {Replay} replay */
function lastRally({ setup, seed, inputs, frontiers }) {
  const [state, decisions] = rules.advance(rules.start(setup, seed), inputs, frontiers);
  if (!rules.ranks(state)) return null;
  const before = decisions.slice(0, -1).findLastIndex(({ kind }) => kind === "point");
  const served = (decisions[before]?.time ?? 0) + rules.COUNTDOWN_TICKS;
  const ticks = [served, ...decisions.slice(before + 1).map(({ time }) => time)];
  return {
    servedMs: served * TICK_MS,
    fromMs: (ticks.at(-1 - SHOTS_SHOWN) ?? served) * TICK_MS - LEAD_IN_MS,
    endMs: ticks[ticks.length - 1] * TICK_MS,
  };
}

customElements.define("winning-rally", WinningRally);
