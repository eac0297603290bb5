// Fills in `hud.html`: the score and the live figures.

/** @import { Stage } from "#arcade/match/game.js" */
/** @import { View } from "./view-model.js" */

import { setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";

export class Hud {
  #fields;
  #hud;

  /** @param {NonNullable<Stage["hud"]>} hud */
  constructor(hud) {
    this.#hud = hud;
    this.#fields = [...hud.root.querySelectorAll("[data-figure]")].map((element) => ({
      element,
      name: element.getAttribute("data-figure") ?? "",
      shown: Number.NaN,
    }));
  }

  /** @param {View} view */
  show({ score, tallies, rally, cues, goal, isMatchPoint }) {
    /** @type {Record<string, number>} */
    const figures = {
      "score-0": tallies.length > 1 ? score[0] : tallies[0].returns,
      "score-1": score[1],
      "returns-0": tallies[0].returns + (tallies[2]?.returns ?? 0),
      "returns-1": (tallies[1]?.returns ?? 0) + (tallies[3]?.returns ?? 0),
      rally,
      goal,
      longest: Math.max(...tallies.map((tally) => tally.longestRally)),
    };
    for (const field of this.#fields) {
      if (field.shown !== figures[field.name]) setText(field.element, figures[field.name]);
      field.shown = figures[field.name];
    }
    const point = cues.find(({ kind }) => kind === "point");
    if (point && score.length > 1) {
      const name = this.#hud.names.filter((_, seat) => seat % 2 === point.seat).join(" & ");
      const values = { name, left: score[0], right: score[1] };
      const message = gettext("%(name)s scores. %(left)s to %(right)s.", values);
      this.#hud.announce(isMatchPoint ? `${message} ${gettext("Match point")}.` : message);
    }
  }
}
