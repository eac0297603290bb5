// The leaderboard beside the selected chart. A place on it can be chosen as the ghost to race.

import { gettext } from "#arcade/i18n.js";
import { element } from "./element.js";

const WAIT_MS = 150;

/** @typedef {{ place: number, name: string, shown: string, isMine: boolean, matchId: string }} Place */

export class Board {
  #list = element("ol", {});
  #note = element("p", { class: "hint" });
  #request = new AbortController();
  #race;
  root = element(
    "section",
    { class: "song-board" },
    element("h3", {}, gettext("Leaderboard")),
    this.#list,
    this.#note,
  );

  /** @param {((place: Place) => void) | null} race Null where there is nothing to start. */
  constructor(race) {
    this.#race = race;
  }

  /** With null, the choice has no board. @param {URLSearchParams | null} terms */
  async show(terms) {
    this.#request.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    this.root.hidden = terms === null;
    this.#list.replaceChildren();
    this.#note.textContent = "";
    await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
    if (terms === null || signal.aborted) return;
    try {
      const { places } = await (await fetch(`/games/smasher/board/?${terms}`, { signal })).json();
      this.#list.replaceChildren(...places.map((/** @type {Place} */ place) => this.#row(place)));
      if (places.length === 0) this.#note.textContent = gettext("Nobody is on this board yet.");
    } catch {
      if (!signal.aborted) this.#note.textContent = gettext("The board did not load.");
    }
  }

  /** @param {Place} place */
  #row(place) {
    const cells = [
      element("b", {}, `${place.place}`),
      element("bdi", {}, place.name),
      element("span", {}, place.shown),
    ];
    const row = element("li", place.isMine ? { class: "own" } : {}, ...cells);
    if (!this.#race) return row;
    const button = element("button", { type: "button" }, gettext("Race"));
    button.ariaLabel = gettext("Race the ghost of %(name)s", { name: place.name });
    button.onclick = () => this.#race?.(place);
    row.append(button);
    return row;
  }
}
