// Fills in `hud.html` and `pads.html`: score, lives, timer, health, rival, items and lessons.

/** @import { Stage } from "#arcade/match/game.js" */
/** @import { View } from "./view-model.js" */

import { find, minutes, setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";
import { DOUBLER, LIVES, PLAYING } from "./rules.js";

const LESSON_MS = 6500;
const REFRESH_MS = 200;

export class Hud {
  #numbers = new Intl.NumberFormat(document.documentElement.lang);
  #lessons = [...document.querySelectorAll("[data-lesson]")];
  #items = [0, 1, 2].map((item) => find(`[data-press=Item${item}]`, HTMLButtonElement));
  #shown = "";
  #quarter = 0;
  #hud;

  /** @param {NonNullable<Stage["hud"]>} hud */
  constructor(hud) {
    this.#hud = hud;
  }

  /** @type {(view: View, silenceReason: string) => void} */
  show(view, silenceReason) {
    const { state, run, time, events } = view;
    // Skip the DOM, which is slow, on the many frames that change nothing in it.
    const signature = [
      Math.floor(time / REFRESH_MS),
      silenceReason,
      ...state.runs.map((r) => [r.damage, r.lives]),
    ];
    if (events.length === 0 && String(signature) === this.#shown) return;
    this.#shown = String(signature);
    const { root, announce } = this.#hud;
    const { chart } = state;
    const notice = find("#silence", HTMLElement, root);
    notice.hidden = !silenceReason;
    setText(notice, silenceReason);
    const shownMs = run.fate === PLAYING || state.runs.length > 1 ? Math.max(0, time) : run.endMs;
    const left = Math.ceil(Math.max(0, chart.lengthMs - shownMs) / 1000);
    setText(find("#timer", HTMLElement, root), minutes(1000 * left));
    setText(find("#score", HTMLElement, root), this.#numbers.format(run.score));
    setText(find("#boss", HTMLElement, root), chart.show.bossName);

    state.runs.forEach(({ lives, damage }, seat) => {
      const bar = root.querySelector(`#damage-${seat}`);
      if (bar instanceof HTMLProgressElement) bar.value = damage / state.perfect;
      const figure = root.querySelector(`#dealt-${seat}`);
      if (figure) setText(figure, this.#numbers.format(damage));
      const hearts = root.querySelector(`#lives-${seat}`);
      if (hearts) showLives(hearts, lives, chart.noFail);
    });
    showLives(find("#lives", HTMLElement, root), run.lives, chart.noFail);
    const health = root.querySelector("#health");
    if (health instanceof HTMLProgressElement) {
      health.value = 1 - run.damage / (state.health || state.perfect);
    }
    this.#showItems(view);
    this.#showLesson(view);
    if (!chart.noFail && events.some(({ kind }) => kind === "miss")) {
      announce(gettext("Lives left: %(lives)s", { lives: run.lives }));
    }
    const quarter = Math.max(0, Math.floor((4 * time) / chart.lengthMs));
    const hasEnded = events.some(({ kind }) => kind === "end");
    if (hasEnded || (quarter > this.#quarter && run.fate === PLAYING))
      announce(this.#scoreSummary(view));
    this.#quarter = quarter;
  }

  /**
   * The score for screen readers. Speech covers the music, so it is read only at each quarter of
   * the song.
   * @param {View} view
   */
  #scoreSummary({ state: { runs, health }, run }) {
    if (runs.length > 1) {
      return runs.map(({ damage }, seat) => `${this.#hud.names[seat]}: ${damage}.`).join(" ");
    }
    if (!health) return gettext("Score %(score)s.", { score: run.score });
    const percent = Math.max(0, Math.ceil(100 - (100 * run.damage) / health));
    return gettext("Score %(score)s. Boss's health: %(percent)s of 100.", {
      score: run.score,
      percent,
    });
  }

  /** @param {View} view */
  #showItems({ state, run, time }) {
    const untils = [run.doublerUntil, run.shieldUntil, 0];
    this.#items.forEach((button, item) => {
      const isUsed = run.used.includes(DOUBLER + item);
      const seconds = isUsed ? Math.ceil((untils[item] - time) / 1000) : 0;
      button.hidden = item >= state.chart.items;
      button.disabled = isUsed && seconds <= 0;
      setText(find("b", HTMLElement, button), seconds > 0 ? `${seconds} s` : "");
    });
  }

  /** @param {View} view */
  #showLesson({ state, time }) {
    const [since, name] = state.chart.show.lessons.findLast(([ms]) => ms <= time) ?? [0, ""];
    for (const lesson of this.#lessons) {
      const isDue = lesson.getAttribute("data-lesson") === name && time - since < LESSON_MS;
      lesson.toggleAttribute("hidden", !isDue);
    }
  }
}

/** @type {(element: Element, lives: number, noFail: boolean) => void} */
function showLives(element, lives, noFail) {
  const label = noFail ? gettext("No-fail") : gettext("Lives left: %(lives)s", { lives });
  if (element.getAttribute("aria-label") === label) return;
  element.setAttribute("aria-label", label);
  setText(element, noFail ? "♥ ∞" : "♥".repeat(lives) + "♡".repeat(LIVES - lives));
}
