// Turns a frame into what the scene, the sounds and the HUD need: one seat's state and new events.

/** @import { Decision, Frame } from "#arcade/match/game.js" */
/** @import { Encore } from "./encore.js" */
/** @import { PlayerState, State } from "./rules.js" */

import { beatAt, shortestBeatMs } from "./beats.js";
import { inDanger, PLAYING } from "./rules.js";
import { trickAt } from "./tricks.js";

const RUSH_SPEED = 1.55;
const CRAWL_SPEED = 0.55;
const RUSH_EASE_MS = 250;
const MIN_PULSE_MS = 1000 / 3;

/**
 * @typedef {object} View
 * @property {State} state
 * @property {PlayerState} run
 * @property {PlayerState} played The run that the lanes show, which in an encore is the encore's.
 * @property {boolean} hasEncore Whether the winner has taken the encore up.
 * @property {import("./tricks.js").Trick | null} trick
 * @property {{ name: string, run: PlayerState } | null} ghost
 * @property {number} time
 * @property {number} seconds Since the last frame.
 * @property {number} beat With a fraction.
 * @property {number} pulseBeat The beat that the art pulses to: at most three a second.
 * @property {number} speed How much faster than usual the notes travel.
 * @property {number} overForMs Since the run ended.
 * @property {boolean} ended Whether the whole match has ended.
 * @property {boolean} isDangerous Whether a danger zone is doubling the damage.
 * @property {Decision[]} events Each of the seat's decisions comes here once, as soon as it is known.
 */

/** @typedef {"predicted" | "time" | "ended" | "focus" | "decided" | "foreseen"} FramePart */

export class ViewModel {
  /** @type {Set<string>} */ #awaited = new Set();
  #speed = 1;
  #beatsPerPulse = 0;
  #overForMs = 0;

  /** @type {(frame: Pick<Frame<State>, FramePart>, elapsedMs: number, encore?: Encore | null) => View} */
  update({ predicted: state, time, ended, focus, decided, foreseen }, elapsedMs, encore) {
    const run = state.runs[focus];
    const unforeseen = decided.filter(
      (decision) => !this.#awaited.delete(JSON.stringify(decision)),
    );
    for (const decision of foreseen) this.#awaited.add(JSON.stringify(decision));
    const events = [...unforeseen, ...foreseen].filter(({ seat }) => seat === focus);
    events.push(...(encore?.step(time) ?? []));
    const played = encore?.isOn ? encore.state.runs[0] : run;
    const trick = run.fate === PLAYING ? trickAt(state.chart.show, time) : null;

    const speed =
      trick?.isOn && trick.name === "crawl" ? CRAWL_SPEED : time < run.rushUntil ? RUSH_SPEED : 1;
    this.#speed = speed + (this.#speed - speed) * Math.exp(-elapsedMs / RUSH_EASE_MS);
    this.#overForMs = run.fate === PLAYING ? 0 : this.#overForMs + elapsedMs;
    const beat = beatAt(state.chart.show, time);
    this.#beatsPerPulse ||= Math.ceil(MIN_PULSE_MS / shortestBeatMs(state.chart.show));
    return {
      state,
      run,
      played,
      hasEncore: encore?.hasHit ?? false,
      trick,
      ghost: null,
      time,
      ended,
      events,
      seconds: Math.min(elapsedMs, 100) / 1000,
      beat,
      pulseBeat: beat / this.#beatsPerPulse,
      speed: this.#speed,
      overForMs: this.#overForMs,
      isDangerous: run.fate === PLAYING && inDanger(state.chart, time),
    };
  }
}
