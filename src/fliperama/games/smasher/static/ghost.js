// Plays an earlier match beside this one, from its replay, for the player to race.

/** @import { PlayerState, State } from "./rules.js" */

import { ReplayPlayer } from "#arcade/match/replay-player.js";
import { loadSetting } from "#arcade/settings.js";
import * as rules from "./rules.js";

export class Ghost {
  /** The form that started this match may have chosen a ghost. See `page.js`. */
  #chosen = loadSetting("ghost", { matchId: "", name: "" });
  /** @type {ReplayPlayer<State> | null} */ #player = null;

  /** A ghost that does not load is left out. */
  constructor() {
    if (!this.#chosen.matchId) return;
    fetch(`/m/${this.#chosen.matchId}/replay/`)
      .then((response) => response.json())
      .then((replay) => {
        this.#player = new ReplayPlayer({ rules, unitsPerSecond: 1000 }, replay);
      })
      .catch(() => {});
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
    return isAlike ? { name: this.#chosen.name, run: confirmed.runs[0] } : null;
  }
}

/** @param {State} state */
function termsOf({ chart, perfect, health }) {
  return [chart.show.audio, chart.lengthMs, perfect, health].join();
}
