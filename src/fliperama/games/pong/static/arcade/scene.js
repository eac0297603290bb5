// What Arcade adds to a match in the browser: its button, its pictures, its words and its sounds.

/** @import { Frame, Stage } from "#arcade/match/game.js" */
/** @import { Sparks } from "#arcade/sparks.js" */
/** @import { Court } from "../court.js" */
/** @import { State } from "../rules.js" */
/** @import { Layer } from "../scene.js" */
/** @import { View } from "../view-model.js" */
/** @import { Arcade } from "./shots.js" */
/** @import { ArcadeCue, ArcadeView } from "./view-model.js" */

import { gettext } from "#arcade/i18n.js";
import { COUNTDOWN_TICKS, clamp, HEIGHT, WIDTH } from "../rules.js";
import { drawObstacles, drawPowerUp, FLOORS } from "./art.js";
import { Button } from "./button.js";
import { mouth } from "./shots.js";
import * as signs from "./signs.js";
import { playSounds } from "./sounds.js";
import { ArcadeViewModel } from "./view-model.js";

const CALLOUT_SECONDS = 1.1;
/** Words keep this far from the court's edges, however it is turned. */
const CALLOUT_MARGIN = 16_000;

/** @type {Record<string, string>} */
const POWER_NAMES = {
  big: gettext("Big paddle"),
  shield: gettext("Shield"),
  battery: gettext("Battery"),
  fog: gettext("Fog"),
  double: gettext("Double point"),
};
/** @type {Record<string, string>} */
const CALLOUTS = {
  "struck:smash": gettext("Smash!"),
  "struck:counter": gettext("Counter!"),
  "struck:shield": gettext("Saved!"),
  early: gettext("Too early"),
};

export class ArcadeScene {
  #viewModel = new ArcadeViewModel();
  /** @type {{ text: string, x: number, y: number, row: number, age: number }[]} */ #callouts = [];
  #stage;
  #court;
  #sparks;
  #pad;
  #hint;

  /**
   * @param {Stage} stage
   * @param {Court} court
   * @param {Sparks} sparks
   * @param {Arcade} arcade
   */
  constructor(stage, court, sparks, { court: { id }, terms }) {
    this.#stage = stage;
    this.#court = court;
    this.#sparks = sparks;
    this.button = new Button(stage.seats, (point) => court.locate(point));
    court.paintFloor = FLOORS[id];
    const page = stage.hud?.root.ownerDocument;
    this.#pad = page?.querySelector("[data-press=Smash]");
    this.#pad?.toggleAttribute("hidden", terms.meter === 0);
    this.#hint = page?.querySelector(`[data-court=${CSS.escape(id)}], [data-lesson]`);
  }

  /** @type {(frame: Frame<State>, view: View, seconds: number) => Layer} */
  update(frame, view, seconds) {
    const { speaker, seats } = this.#stage;
    const seen = this.#viewModel.update(frame, view);
    if (speaker) playSounds(speaker, seen, seats);
    this.#callouts = this.#callouts.filter((callout) => callout.age < CALLOUT_SECONDS);
    for (const callout of this.#callouts) callout.age += seconds;
    for (const cue of seen.cues) this.#react(cue, view);
    const { kits, terms } = seen.arcade;
    this.#pad?.classList.toggle("primary", kits[seats[0]]?.meter === terms.meter);
    this.#hint?.toggleAttribute("hidden", view.time >= COUNTDOWN_TICKS);
    return {
      drawUnder: () => this.#drawUnder(view, seen),
      drawOver: () => this.#drawOver(view, seen),
    };
  }

  /** @type {(cue: ArcadeCue, view: View) => void} */
  #react({ kind, seat, x, y, power = "" }, { isMatchPoint }) {
    const [{ surface, seats, hud }, sparks] = [this.#stage, this.#sparks];
    const at = { x, y, colour: surface.palette.amber };
    if (kind === "launch") {
      sparks.burst(at, { count: 70, speed: 140_000, toward: seat * Math.PI, spread: 1.6 });
      sparks.shake(2_000);
    } else if (/^(pickup|turn|struck:(wall|shield|counter))/.test(kind)) {
      sparks.burst(at, { count: 24, speed: 50_000 });
      sparks.ring(at, 5_000);
    } else if (["press", "armed", "charged", "spawn"].includes(kind)) {
      sparks.ring(at, kind === "press" ? 3_000 : 7_000);
    }
    let text = kind === "pickup" ? POWER_NAMES[power] : CALLOUTS[kind];
    if (kind === "charged" && seats.includes(seat)) text = gettext("Smash ready");
    // The usual kind of match point is announced with the score.
    if (kind === "matchPoint" && !isMatchPoint) text = gettext("Match point");
    if (!text) return;
    const row = this.#callouts.filter((other) => Math.abs(other.x - x) < WIDTH / 3).length;
    this.#callouts.push({ text, x, y, row, age: 0 });
    if (kind === "pickup" || kind === "charged") hud?.announce(`${hud.names[seat]}: ${text}`);
  }

  /** @type {(view: View, seen: ArcadeView) => void} */
  #drawUnder(view, seen) {
    const { surface } = this.#stage;
    signs.drawTension(surface, view, seen);
    signs.drawSmash(surface, view, seen);
    if (!seen.flight.isFoggy) this.#drawObstacles(view, seen);
  }

  /** @type {(view: View, seen: ArcadeView) => void} */
  #drawObstacles({ time, rally, paddles }, { arcade }) {
    const { pen, palette } = this.#stage.surface;
    const [court, isAlone] = [arcade.court, paddles.length === 1];
    drawObstacles(pen, palette, { court, tick: time, mouth: mouth(arcade, rally), isAlone });
  }

  /** @type {(view: View, seen: ArcadeView) => void} */
  #drawOver(view, seen) {
    const [{ surface }, court] = [this.#stage, this.#court];
    const { pen, palette, calm } = surface;
    signs.drawBallMarks(surface, view, seen);
    // Those who only watch can see through the fog.
    pen.globalAlpha = this.#stage.seats.length > 0 ? 1 : 0.6;
    signs.drawFog(surface, view, seen);
    pen.globalAlpha = 1;
    if (seen.flight.isFoggy) this.#drawObstacles(view, seen);
    signs.drawBend(surface, view, seen);
    signs.drawKits(surface, view, seen);

    pen.save();
    for (const powerUp of seen.arcade.powerUps) {
      court.standAt(powerUp, 0, seen.arcade.terms.powerRadius / 14);
      // The ball is never lost behind one.
      const [ball] = view.trail;
      const isNear = ball && Math.hypot(ball.x - powerUp.x, ball.y - powerUp.y) < 4_500;
      pen.globalAlpha = isNear ? 0.5 : 1;
      drawPowerUp(pen, palette, powerUp.power);
    }
    pen.globalAlpha = 0.8;
    for (const [seat, { foggyShots, hasDouble }] of seen.arcade.kits.entries()) {
      const held = [...(hasDouble ? ["double"] : []), ...(foggyShots ? ["fog"] : [])];
      for (const [index, power] of held.entries()) {
        const inward = 9_000 + 4_200 * index;
        const x = seat % 2 ? WIDTH - inward : inward;
        court.standAt({ x, y: seat < 2 ? 2_600 : HEIGHT - 2_600 }, 0, 135);
        drawPowerUp(pen, palette, power);
      }
    }
    for (const { text, x, y, row, age } of this.#callouts) {
      pen.globalAlpha = clamp(3 * (1 - age / CALLOUT_SECONDS), 0, 1);
      const anchor = {
        x: clamp(x, CALLOUT_MARGIN, WIDTH - CALLOUT_MARGIN),
        y: clamp(y, CALLOUT_MARGIN, HEIGHT - CALLOUT_MARGIN),
      };
      court.write(
        text,
        anchor,
        3_400 * row - 5_000 - (calm ? 0 : 3_000 * age),
        2_900,
        palette.amber,
      );
    }
    pen.restore();
  }
}
