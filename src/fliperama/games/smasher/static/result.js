// The parts of the result that need a script: its graph, new looks and the calibration.

import { gettext } from "#arcade/i18n.js";
import { fetchReplay } from "#arcade/match/stored-replay.js";
import { loadSetting, saveSetting } from "#arcade/settings.js";
import { MAX_CALIBRATION_MS } from "./calibration.js";
import { verdictOn } from "./ghost.js";
import { preferences, setPreference } from "./preferences.js";
import * as rules from "./rules.js";

const [WIDTH, HEIGHT] = [540, 90];

/** Each hit by when it fell and how early or late it was. A miss is a line from top to bottom. */
class PlayGraph extends HTMLElement {
  async connectedCallback() {
    const replay = await fetchReplay(this);
    if (replay) this.#draw(replay);
  }

  /** @param {import("#arcade/match/replay-player.js").Replay} replay */
  #draw({ setup, seed, inputs, frontiers }) {
    const [state, decisions] = rules.advance(rules.start(setup, seed), inputs, frontiers);
    showVerdict(state);
    const seat = Number(this.dataset.seat);
    const perMs = WIDTH / Math.max(1, state.runs[seat].endMs || frontiers[seat]);
    /** @type {Record<string, string>} */
    const paths = { axis: `M0 ${HEIGHT / 2}H${WIDTH}`, miss: "", ok: "", good: "", great: "" };
    for (const { kind, time, value } of decisions.filter((each) => each.seat === seat)) {
      const x = (time * perMs).toFixed(1);
      if (kind === "miss" || kind === "drop") paths.miss += `M${x} 0V${HEIGHT}`;
      else if (kind in paths) {
        const lateness = (time - state.notes[value][0]) / rules.reach(state);
        paths[kind] += `M${x} ${(HEIGHT * (0.5 + 0.46 * lateness)).toFixed(1)}h0`;
      }
    }
    const svg = this.querySelector("svg");
    for (const [kind, d] of Object.entries(paths)) {
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.setAttribute("class", kind);
      path.setAttribute("d", d);
      svg?.append(path);
    }
  }
}

/** @param {rules.State} state */
async function showVerdict(state) {
  const line = document.getElementById("ghost-verdict");
  const verdict = line && (await verdictOn(state));
  if (line && verdict) Object.assign(line, { textContent: verdict, hidden: false });
}

/** An achievement is announced once in each browser. */
class NewLook extends HTMLElement {
  connectedCallback() {
    const announced = loadSetting("smasher.announcedLooks", /** @type {unknown[]} */ ([]));
    if (announced.includes(this.dataset.look)) return;
    this.hidden = false;
    saveSetting("smasher.announcedLooks", [...announced, this.dataset.look]);
  }
}

customElements.define("play-graph", PlayGraph);
customElements.define("new-look", NewLook);

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.dataset.correctsMs) return;
  const wantedMs = preferences.calibrationMs + Number(target.dataset.correctsMs);
  const ms = Math.max(-MAX_CALIBRATION_MS, Math.min(MAX_CALIBRATION_MS, wantedMs));
  setPreference("calibrationMs", ms);
  document.dispatchEvent(new Event("smasher:calibrated"));
  target.textContent = gettext("Calibrated to %(ms)s ms.", { ms });
  target.setAttribute("aria-disabled", "true");
  delete target.dataset.correctsMs;
});
