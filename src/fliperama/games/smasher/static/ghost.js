// Plays an earlier match beside this one, from its replay, for the player to race.

/** @import { PlayerState, State } from "./rules.js" */

import { gettext } from "#arcade/i18n.js";
import { ReplayPlayer } from "#arcade/match/replay-player.js";
import { loadSetting } from "#arcade/settings.js";
import * as rules from "./rules.js";

/**
 * The form that started this match may have chosen a ghost: see `page.js`. One that does not load
 * is left out.
 */
async function loadGhost() {
  const { matchId, name } = loadSetting("ghost", { matchId: "", name: "" });
  const response = matchId ? await fetch(`/m/${matchId}/replay/`).catch(() => null) : null;
  return response?.ok ? { name, replay: await response.json() } : null;
}

/** Who won the race that ended in this state, or "" if there was none. @param {State} own */
export async function verdictOn(own) {
  const ghost = await loadGhost();
  if (!ghost || own.runs.length > 1) return "";
  const { setup, seed, inputs, frontiers } = ghost.replay;
  const [other] = rules.advance(rules.start(setup, seed), inputs, frontiers);
  if (termsOf(other) !== termsOf(own)) return "";
  /** @param {State} state */
  const markOf = ({ health, runs: [{ fate, endMs, score }] }) => {
    if (!health) return score;
    return fate === rules.BOSS_DOWN ? -endMs : -Infinity;
  };
  return markOf(own) > markOf(other)
    ? gettext("You beat the ghost of %(name)s!", { name: ghost.name })
    : gettext("The ghost of %(name)s is unbeaten.", { name: ghost.name });
}

export class Ghost {
  #name = "";
  /** @type {ReplayPlayer<State> | null} */ #player = null;

  constructor() {
    loadGhost().then((ghost) => {
      if (!ghost) return;
      this.#name = ghost.name;
      this.#player = new ReplayPlayer({ rules, unitsPerSecond: 1000 }, ghost.replay);
    });
  }

  /**
   * Null unless there is a ghost that played this very chart.
   * @type {(state: State, time: number) => { name: string, run: PlayerState } | null}
   */
  at(state, time) {
    const player = this.#player;
    if (!player || state.runs.length > 1) return null;
    if (Math.max(0, time) < player.ms) player.seek(Math.max(0, time));
    const { confirmed } = player.playTo(Math.max(0, time));
    const isAlike = termsOf(confirmed) === termsOf(state);
    return isAlike ? { name: this.#name, run: confirmed.runs[0] } : null;
  }
}

/** @param {State} state */
function termsOf({ chart, perfect, health }) {
  return [chart.show.audio, chart.lengthMs, perfect, health].join();
}
