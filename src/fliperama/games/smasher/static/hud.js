// Fills in `hud.html` and `pads.html`: score, lives, timer, health, rival, items and lessons.

/** @import { Stage } from "#arcade/match/game.js" */
/** @import { View } from "./view-model.js" */

import { find, minutes, setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";
import { DOUBLER, PLAYING } from "./rules.js";
import { warningOf } from "./warnings.js";

const LESSON_MS = 6500;

export class Hud {
  #numbers = new Intl.NumberFormat(document.documentElement.lang);
  #lessons = [...document.querySelectorAll("[data-lesson]")];
  #items = [0, 1, 2].map((item) => find(`[data-press=Item${item}]`, HTMLButtonElement));
  /** @type {Map<string, Element | null>} By selector. */ #elements = new Map();
  /** @type {Map<string, string | number>} */ #values = new Map();
  #isDeferred = false;
  #quarter = 0;
  #hud;

  /** @param {NonNullable<Stage["hud"]>} hud */
  constructor(hud) {
    this.#hud = hud;
  }

  /** @type {(view: View, silenceReason: string) => void} */
  show(view, silenceReason) {
    const { state, run, time, events } = view;
    const { chart } = state;
    const { announce } = this.#hud;
    // A frame with a hit already pays for its sound and its sparks, so the next one does this.
    this.#isDeferred = events.length > 0 && !this.#isDeferred;
    if (!this.#isDeferred) this.#showFigures(view, silenceReason);
    if (!chart.noFail && events.some(({ kind }) => kind === "miss")) {
      announce(gettext("Lives left: %(lives)s", { lives: run.lives }));
    }
    const trick = view.trick?.name ?? "";
    if (this.#hasChanged("trick", trick) && trick) announce(warningOf(trick));
    const quarter = Math.max(0, Math.floor((4 * time) / chart.lengthMs));
    const hasEnded = events.some(({ kind }) => kind === "end");
    if (hasEnded || (quarter > this.#quarter && run.fate === PLAYING))
      announce(this.#scoreSummary(view));
    this.#quarter = quarter;
  }

  /** @type {(view: View, silenceReason: string) => void} */
  #showFigures(view, silenceReason) {
    const { state, run, time } = view;
    const { chart } = state;
    const shownMs = run.fate === PLAYING || state.runs.length > 1 ? Math.max(0, time) : run.endMs;
    const left = Math.ceil(Math.max(0, chart.lengthMs - shownMs) / 1000);
    /** @type {(element: Element, figure: number) => void} */
    const showFigure = (element, figure) => setText(element, this.#numbers.format(figure));
    /** @type {(element: Element, lives: number) => void} */
    const showHearts = (element, lives) => showLives(element, lives, chart);

    this.#update("#silence", silenceReason, showNotice);
    this.#update("#timer", left, (timer) => setText(timer, minutes(1000 * left)));
    this.#update("#score", run.score, showFigure);
    const phase = (chart.show.phasesMs ?? []).filter((ms) => ms <= shownMs).length;
    const phaseName = phase ? ` · ${gettext("Phase %(number)s", { number: phase + 1 })}` : "";
    const { bossName, loopMs } = chart.show;
    const loop = loopMs ? ` · ${Math.ceil(shownMs / loopMs) || 1}/${chart.lengthMs / loopMs}` : "";
    this.#update("#boss", bossName + phaseName + loop, setText);
    this.#update("#ghost", this.#ghostGap(view), showNotice);
    if (this.#hasChanged("lanes", chart.lanes)) document.body.dataset.lanes = `${chart.lanes}`;
    state.runs.forEach(({ lives, damage }, seat) => {
      this.#update(`#damage-${seat}`, damage / state.perfect, showProgress);
      this.#update(`#dealt-${seat}`, damage, showFigure);
      this.#update(`#lives-${seat}`, lives, showHearts);
    });
    this.#update("#lives", run.lives, showHearts);
    this.#update("#health", 1 - run.damage / (state.health || state.perfect), showProgress);
    this.#showItems(view);
    this.#showLesson(view);
  }

  /** How far ahead of the ghost the player is: in damage against a boss, or else in score. */
  #ghostGap(/** @type {View} */ { ghost, run, state }) {
    if (!ghost) return "";
    const gap = state.health ? run.damage - ghost.run.damage : run.score - ghost.run.score;
    return `${gap < 0 ? "▼ −" : "▲ +"}${this.#numbers.format(Math.abs(gap))} · ${ghost.name}`;
  }

  /**
   * Shows a value in an element, if this mode has one. The DOM is slow, so it is touched only when
   * the value has changed.
   * @template {string | number} Value
   * @param {string} selector
   * @param {Value} value
   * @param {(element: Element, value: Value) => void} show
   */
  #update(selector, value, show) {
    if (!this.#hasChanged(selector, value)) return;
    const element = this.#elements.get(selector) ?? this.#hud.root.querySelector(selector);
    this.#elements.set(selector, element);
    if (element) show(element, value);
  }

  /** @type {(name: string, value: string | number) => boolean} */
  #hasChanged(name, value) {
    if (this.#values.get(name) === value) return false;
    this.#values.set(name, value);
    return true;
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
      const shown = `${state.chart.items} ${isUsed ? Math.max(0, seconds) : ""}`;
      if (!this.#hasChanged(`item-${item}`, shown)) return;
      button.hidden = item >= state.chart.items;
      button.disabled = isUsed && seconds <= 0;
      setText(find("b", HTMLElement, button), seconds > 0 ? `${seconds} s` : "");
    });
  }

  /** @param {View} view */
  #showLesson({ state, time }) {
    const [since, name] = state.chart.show.lessons.findLast(([ms]) => ms <= time) ?? [0, ""];
    const due = time - since < LESSON_MS ? name : "";
    if (!this.#hasChanged("lesson", due)) return;
    for (const lesson of this.#lessons) {
      lesson.toggleAttribute("hidden", lesson.getAttribute("data-lesson") !== due);
    }
  }
}

/** @type {(element: Element, text: string) => void} */
function showNotice(element, text) {
  element.toggleAttribute("hidden", !text);
  setText(element, text);
}

/** @type {(element: Element, share: number) => void} */
function showProgress(element, share) {
  if (element instanceof HTMLProgressElement) element.value = share;
}

/** @type {(element: Element, lives: number, chart: View["state"]["chart"]) => void} */
function showLives(element, lives, { noFail, lives: most }) {
  const label = noFail ? gettext("No-fail") : gettext("Lives left: %(lives)s", { lives });
  if (element.getAttribute("aria-label") === label) return;
  element.setAttribute("aria-label", label);
  setText(element, noFail ? "♥ ∞" : "♥".repeat(lives) + "♡".repeat(most - lives));
}
