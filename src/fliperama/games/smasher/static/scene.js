// Draws one frame, from the backdrop to the text, and turns its events into visual effects.

/** @import { Point } from "#arcade/devices.js" */
/** @import { Decision } from "#arcade/match/game.js" */
/** @import { Surface } from "#arcade/surface.js" */
/** @import { View } from "./view-model.js" */

import { Sparks } from "#arcade/sparks.js";
import { BACKDROPS, NO_BACKDROP } from "./art/cast.js";
import { Callouts } from "./callouts.js";
import { Fight } from "./fight.js";
import { Highway } from "./highway.js";
import { across, layOut, onHighway } from "./layout.js";
import { setUpLettering } from "./lettering.js";
import { preferences } from "./preferences.js";
import { BOSS_DOWN, DEFEND, GRADES, LANE_KEYS } from "./rules.js";

export class Scene {
  #sparks = new Sparks();
  #layout = layOut(1, 1);
  /** @type {HTMLCanvasElement | null} */ #still = null;
  #shotColour = "";
  #looks = "";
  #surface;
  #highway;
  #fight;
  #callouts;

  /**
   * @param {Surface} surface
   * @param {{ isWatched?: boolean, isLanesOnly?: boolean }} options In a raid the fighters are on
   *   the big screen, and the lanes fill the phone.
   */
  constructor(surface, { isWatched = false, isLanesOnly = false }) {
    this.#surface = surface;
    this.#highway = new Highway(surface);
    this.#fight = isLanesOnly
      ? null
      : new Fight(surface, this.#sparks, isWatched ? "" : preferences.look);
    this.#callouts = new Callouts(surface, isWatched);
  }

  /** The outer lanes reach to the edges of the screen, where thumbs are. @param {Point} point */
  laneAt({ x }) {
    const { width, lane, lanes } = this.#layout;
    return Math.max(0, Math.min(lanes - 1, Math.floor((x - width / 2) / lane + lanes / 2)));
  }

  /** @param {View} view */
  draw(view) {
    const surface = this.#surface;
    const isStale = surface.fit();
    const { pen, canvas, palette, calm, plain, detail } = surface;
    const backdrop = plain ? NO_BACKDROP : BACKDROPS[view.state.chart.show.boss];
    const { lanes, show } = view.state.chart;
    const style = { lanes, scrollsUp: preferences.scrollsUp, isLanesOnly: !this.#fight };
    const looks = `${lanes} ${style.scrollsUp} ${show.boss}`;
    if (looks !== this.#looks) [this.#looks, this.#still] = [looks, null];
    if (isStale || !this.#still) {
      this.#layout = layOut(surface.width, surface.height, style);
      this.#highway.fit(this.#layout);
      this.#fight?.fit();
      setUpLettering(surface);
      pen.lineJoin = "round";
      this.#still = surface.prerenderBackdrop(this.#still, (still) => {
        backdrop.paint(still, canvas.width, canvas.height, palette);
      });
    }
    const layout = this.#layout;
    this.#sparks.share = detail.particles;
    this.#sparks.advance(view.seconds);
    for (const decision of view.events) this.#react(decision, view);

    pen.resetTransform();
    pen.drawImage(this.#still, 0, 0);
    if (detail.hasAnimation && this.#fight) {
      backdrop.animate(pen, canvas.width, canvas.height, { beat: view.pulseBeat, calm }, palette);
    }
    pen.setTransform(surface.density, 0, 0, surface.density, 0, 0);
    // Only the fighters shake: the notes must stay easy to read.
    this.#fight?.drawFighters(layout, view, calm ? [0, 0] : this.#sparks.shakeOffset);
    this.#fight?.drawShots(layout, view);
    this.#highway.draw(layout, view, () => this.#callouts.draw(layout, view));
    this.#sparks.draw(pen, 0.022 * layout.lane, calm || plain);
  }

  /** @type {(decision: Decision, view: View) => void} */
  #react({ kind, value }, { state }) {
    const [layout, sparks, { palette }] = [this.#layout, this.#sparks, this.#surface];
    const worth = GRADES.find(([name]) => name === kind)?.[2];
    if (worth) {
      const lane = state.notes[value][1];
      const at = {
        ...onHighway(layout, across(layout, lane), 0),
        colour: this.#highway.colours[lane],
      };
      this.#shotColour = at.colour;
      this.#highway.press(LANE_KEYS[lane]);
      sparks.burst(at, { count: 4 * worth, speed: 3.5 * layout.lane });
      sparks.ring(at, 0.22 * worth * layout.lane);
    } else if (kind === "held") {
      const lane = LANE_KEYS.indexOf(value);
      const at = onHighway(layout, across(layout, lane), 0);
      this.#shotColour = this.#highway.colours[lane];
      sparks.burst({ ...at, colour: this.#shotColour }, { count: 18, speed: 4 * layout.lane });
      sparks.ring({ ...at, colour: palette.ink }, 0.9 * layout.lane);
    } else if (kind === "damage") {
      this.#fight?.shoot(value, this.#shotColour || palette.ink);
    } else if (kind === "stray" || kind === "tap") {
      this.#highway.press(value);
    } else if (kind === "parry" || kind === "guarded") {
      this.#highway.press(DEFEND);
      sparks.ring({ ...onHighway(layout, 0, 0), colour: palette.cyan }, 2.2 * layout.lane);
    } else if (kind === "miss" || kind === "drop" || kind === "rush") {
      this.#fight?.hurtHero();
      sparks.shake(0.2 * layout.lane);
    } else if (kind === "item") {
      sparks.ring({ ...layout.hero, colour: palette.amber }, layout.hero.size);
    } else if (kind === "end" && value === BOSS_DOWN) {
      for (const colour of this.#highway.colours) {
        sparks.burst({ ...layout.boss, colour }, { count: 70, speed: 4 * layout.boss.size });
      }
      sparks.ring({ ...layout.boss, colour: palette.ink }, 1.4 * layout.boss.size);
      sparks.shake(0.6 * layout.lane);
    }
  }
}
