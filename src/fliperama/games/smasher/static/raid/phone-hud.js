// Fills in `raid/phone.html`: the difficulties, lives, place, lessons and the player's own result.

/** @import { OwnResult } from "#arcade/raid/client.js" */
/** @import { PhoneStage } from "#arcade/raid/game.js" */
/** @import { Run } from "./run.js" */

import { accessibility } from "#arcade/accessibility.js";
import { find, setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";
import { bindKeymap } from "#arcade/keymap-panel.js";
import { loadSetting, saveSetting } from "#arcade/settings.js";
import { keymap } from "../controls.js";
import { LIVES } from "../rules.js";
import { materialOf } from "./run.js";
import { levelName, percent, teamName } from "./words.js";

export class PhoneHud {
  /** @type {Map<string, unknown>} What each part of the page shows. */ #shown = new Map();
  #sound = find("#own-sound", HTMLInputElement);
  #picker = find("#picker", HTMLElement);
  #menuLevels = find("#menu-levels", HTMLElement);
  #stage;

  /** @param {PhoneStage} stage @param {(difficulty: number) => void} choose */
  constructor(stage, choose) {
    this.#stage = stage;
    for (const levels of [find("#levels", HTMLElement), this.#menuLevels]) {
      materialOf(stage.setup).names.forEach((name, difficulty) => {
        const button = Object.assign(document.createElement("button"), { type: "button" });
        button.textContent = levelName(name);
        button.onclick = () => choose(difficulty);
        levels.append(button);
      });
    }
    const switches = [this.#sound, find("#menu-sound", HTMLInputElement)];
    for (const each of switches) {
      each.checked = loadSetting("smasher.raid.hasSound", false);
      each.onchange = () => {
        for (const other of switches) other.checked = each.checked;
        saveSetting("smasher.raid.hasSound", each.checked);
      };
    }
    bindKeymap(keymap);
  }

  /** Playing by ear needs this phone's own sound, which its cues keep time with. */
  get wantsSound() {
    return this.#sound.checked || accessibility.byEar;
  }

  /** @param {string} problem */
  showSoundProblem(problem) {
    this.#update("#sound-problem", problem, (element) => setText(element, problem));
  }

  /** @param {{ time: number, run: Run | null, wanted: number | null, hint: string, taps: number }} now */
  show({ time, run, wanted, hint, taps }) {
    const { client, hud } = this.#stage;
    const [health = 1000, players = 0] = client.summary ?? [];
    const [place = 0, team = 0, falls = 0, upAt = 0] = client.news ?? [];
    // Until the server has heard of a fall, only the longest time down is known.
    const downMs = !run || client.ended ? 0 : (falls === run.falls ? upAt : run.safeUntil) - time;
    const isDown = Boolean(run?.falls) && downMs > 0;
    const isPicking = run !== null && !client.ended && (!client.isRunning || wanted === null);
    const lives = isDown ? 0 : (run?.lives ?? LIVES);

    if (!this.wantsSound) this.showSoundProblem("");
    this.#update("#picker", isPicking, () => this.#picker.toggleAttribute("hidden", !isPicking));
    this.#update("#levels", wanted, (levels) => {
      for (const list of [levels, this.#menuLevels]) {
        [...list.children].forEach((button, n) => {
          button.setAttribute("aria-pressed", String(n === wanted));
        });
      }
    });
    this.#update("#lives", lives, (element) => {
      element.setAttribute("aria-label", gettext("Lives left: %(lives)s", { lives }));
      setText(element, "♥".repeat(lives) + "♡".repeat(LIVES - lives));
    });
    this.#update("#place", `${place}/${players}`, (element) => {
      setText(element, place ? `${place}/${players}` : "");
    });
    this.#update("#team", team, (element) => {
      element.setAttribute("data-team", String(team));
      setText(element, teamName(team));
    });
    this.#update("#health", health, (bar) => bar.setAttribute("value", String(health / 1000)));
    this.#update("#lessons", hint, (lessons) => {
      for (const lesson of lessons.children) {
        lesson.toggleAttribute("hidden", lesson.getAttribute("data-lesson") !== hint);
      }
    });
    this.#update("#taps", taps, (element) => setText(element, "●".repeat(Math.min(taps, 10))));
    this.#update("#down", isDown, (element, isFirst) => {
      element.toggleAttribute("hidden", !isDown);
      if (isFirst || client.ended) return;
      hud.announce(isDown ? gettext("You are down. Keep playing.") : gettext("You are back up."));
      if (!isDown) navigator.vibrate?.([40, 40, 40]);
    });
    const seconds = Math.ceil(downMs / 1000);
    if (isDown) this.#update("#down b", seconds, (element) => setText(element, seconds));
    const { result } = client;
    if (result) this.#update("#own-result", true, (panel) => this.#showResult(panel, result));
  }

  /** @type {(panel: Element, result: OwnResult) => void} */
  #showResult(panel, { place, players, figures }) {
    const texts = {
      verdict: figures.won ? gettext("The room wins") : gettext("The boss wins"),
      grade: this.#stage.grades[figures.grade],
      place: `${place}/${players}`,
      share: percent(figures.share),
      accuracy: percent(figures.accuracy),
      combo: figures.best_combo,
    };
    for (const [name, text] of Object.entries(texts)) {
      setText(find(`[data-figure=${name}]`, HTMLElement, panel), text);
    }
    panel.removeAttribute("hidden");
    find("h2", HTMLElement, panel).focus();
  }

  /**
   * The DOM is slow, so it is touched only when a value has changed.
   * @type {(selector: string, value: unknown, show: (element: Element, isFirst: boolean) => void) => void}
   */
  #update(selector, value, show) {
    const isFirst = !this.#shown.has(selector);
    if (!isFirst && this.#shown.get(selector) === value) return;
    this.#shown.set(selector, value);
    show(find(selector, Element, this.#stage.hud.root), isFirst);
  }
}
