// The banner over the game, which says why it is not running.

/** @import { Phase } from "./client.js" */

import { find, setText } from "../dom.js";
import { gettext } from "../i18n.js";

const COUNT_STEP_MS = 700;

/**
 * @typedef {object} Client
 * @property {Phase} phase
 * @property {boolean} ended
 * @property {(nowMs: number) => number} remainingMs
 * @property {number[]} [away]
 * @property {number} [focus]
 */

export class Banner {
  #element = find("#banner", HTMLElement);
  #message = find("#banner-message", HTMLElement);
  #count = find("#banner-count", HTMLElement);
  #labels = [...document.querySelectorAll("[data-name]")];
  #hasConnected = false;
  #shown = "";
  #names;
  #endings;

  /**
   * @param {string[]} names By seat.
   * @param {Partial<Record<Phase, string>>} [endings] Other words for why a socket was sent away.
   */
  constructor(names, endings) {
    this.#names = names;
    this.#endings = {
      replaced: gettext("This match is now open in another tab."),
      loggedOut: gettext("You have logged out, or left the room."),
      full: gettext("This match has no room for more spectators."),
      ...endings,
    };
  }

  get isShown() {
    return !this.#element.hidden;
  }

  /** @type {(client: Client, obstacle: string, nowMs: number) => void} */
  show(client, obstacle, nowMs) {
    this.#hasConnected ||= !["connecting", "busy"].includes(client.phase);
    const [message, count] = client.ended
      ? []
      : this.#messageAndCount(client, obstacle, client.remainingMs(nowMs));
    // Skip the DOM, which is slow, on the many frames that change nothing in it.
    const signature = `${message}|${count}|${client.phase}|${client.away}|${client.focus}`;
    if (signature === this.#shown) return;
    this.#shown = signature;
    setText(this.#message, message ?? "");
    setText(this.#count, count || "");
    this.#element.hidden = !message;
    this.#element.dataset.phase = client.phase;
    const isLost = client.phase === "connecting" && this.#hasConnected;
    this.#element.toggleAttribute("data-is-lost", isLost);
    for (const label of this.#labels) {
      const seat = Number(label.getAttribute("data-name"));
      label.classList.toggle("away", client.away?.includes(seat) ?? false);
      label.classList.toggle("followed", client.focus === seat);
    }
  }

  /** @type {(client: Client, obstacle: string, ms: number) => [string?, number?]} */
  #messageAndCount({ phase, away = [] }, obstacle, remainingMs) {
    if (this.#endings[phase]) return [this.#endings[phase]];
    if (phase === "busy") {
      return [
        gettext("The arcade is full. Stay here: the match goes ahead when another one ends."),
      ];
    }
    if (phase === "connecting") {
      return [this.#hasConnected ? gettext("Connection lost. Reconnecting…") : gettext("Loading…")];
    }
    if (obstacle) return [obstacle];
    if (remainingMs === 0) return [];
    if (phase === "running") return [gettext("Get ready"), Math.ceil(remainingMs / COUNT_STEP_MS)];
    const name = away.map((seat) => this.#names[seat]).join(", ");
    return [gettext("Waiting for %(name)s", { name }), Math.ceil(remainingMs / 1000)];
  }
}
