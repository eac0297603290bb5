// The list of songs, with its search, order and favourites. Only the rows in view exist.

/** @import { Palette } from "#arcade/surface.js" */
/** @import { Song } from "./catalogue.js" */

import { gettext } from "#arcade/i18n.js";
import { loadSetting, saveSetting } from "#arcade/settings.js";
import { arrange, favourites } from "./catalogue.js";
import { paintCover } from "./cover.js";
import { element } from "./element.js";

/** As in `select.css`. */
const ROW_REM = 3.5;
const SPARE_ROWS = 3;
const VISIBLE_ROWS = 9;
const COVER_PX = 96;

export class SongList {
  /** @type {Song[]} */ #shown = [];
  /** @type {Song | null} */ #selected = null;
  /** @type {Map<Song, HTMLElement>} */ #rows = new Map();
  #songs;
  #palette;
  #select;
  #search = element("input", { type: "search", maxlength: "100" });
  #order = element("select", { "aria-label": gettext("Order") });
  #onlyFavourites = element("button", { type: "button", "aria-pressed": "false" }, "★");
  #track = element("div", {});
  #empty = element("p", { role: "status", class: "hint" });
  box = element("div", { class: "song-rows", role: "listbox", tabindex: "0" }, this.#track);

  /** @param {Song[]} songs @param {Palette} palette @param {(song: Song) => void} select */
  constructor(songs, palette, select) {
    this.#songs = songs;
    this.#palette = palette;
    this.#select = select;
    const orders = {
      listed: gettext("Newest"),
      title: gettext("Title"),
      artist: gettext("Artist"),
      rating: gettext("Rating"),
      tempo: gettext("Tempo"),
      length: gettext("Length"),
    };
    this.#order.append(...Object.entries(orders).map(([value, label]) => new Option(label, value)));
    this.#order.value = loadSetting("smasher.songOrder", "listed");
    this.#order.selectedIndex = Math.max(0, this.#order.selectedIndex);
    this.#search.ariaLabel = this.#search.placeholder = gettext("Search");
    this.#onlyFavourites.ariaLabel = gettext("Favourites only");
    this.box.ariaLabel = gettext("Songs");
    const tools = element(
      "div",
      { class: "song-tools" },
      this.#search,
      this.#order,
      this.#onlyFavourites,
    );
    this.root = element("div", { class: "song-list" }, tools, this.box, this.#empty);
    this.#listen();
    this.arrange();
  }

  #listen() {
    this.#search.oninput = () => this.#filter();
    this.#search.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.box.focus();
    };
    this.#order.onchange = () => {
      saveSetting("smasher.songOrder", this.#order.value);
      this.#filter();
    };
    this.#onlyFavourites.onclick = () => {
      this.#onlyFavourites.ariaPressed = String(this.#onlyFavourites.ariaPressed !== "true");
      this.#filter();
    };
    this.box.onscroll = () => this.#draw();
    this.box.addEventListener("keydown", (event) => {
      /** @type {Record<string, number>} */
      const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -6, PageDown: 6, Home: -1e6, End: 1e6 };
      if (!(event.key in steps)) return;
      event.preventDefault();
      this.move(steps[event.key]);
    });
  }

  /** @param {number} rows */
  move(rows) {
    const at = this.#selected ? this.#shown.indexOf(this.#selected) : -1;
    const song = this.#shown[Math.max(0, Math.min(this.#shown.length - 1, at + rows))];
    if (song && song !== this.#selected) this.#select(song);
  }

  /** Marks a song as the selected one, and scrolls to it. @param {Song} song */
  show(song) {
    this.#selected = song;
    const [box, top] = [this.box, this.#shown.indexOf(song) * this.#rowPx];
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + this.#rowPx - box.clientHeight));
    this.#draw();
  }

  arrange() {
    const onlyFavourites = this.#onlyFavourites.ariaPressed === "true";
    const wanted = { search: this.#search.value, order: this.#order.value, onlyFavourites };
    this.#shown = arrange(this.#songs, wanted);
    this.#track.style.height = `${this.#shown.length * ROW_REM}rem`;
    this.box.hidden = this.#shown.length === 0;
    this.#empty.textContent = this.box.hidden ? gettext("No song fits. Search for less.") : "";
    this.#rows.clear();
    this.#track.replaceChildren();
    this.#draw();
  }

  #filter() {
    this.arrange();
    if (this.#selected && this.#shown.includes(this.#selected)) this.show(this.#selected);
    else this.move(0);
  }

  get #rowPx() {
    return ROW_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.box.scrollTop / this.#rowPx) - SPARE_ROWS);
    const inView = this.#shown.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS);
    const rows = new Map(
      inView.map((song, n) => [song, this.#rows.get(song) ?? this.#row(song, first + n)]),
    );
    for (const [song, row] of this.#rows) if (!rows.has(song)) row.remove();
    for (const [song, row] of rows) {
      row.ariaSelected = String(song === this.#selected);
      if (!row.parentNode) this.#track.append(row);
    }
    this.#rows = rows;
    const active = this.#selected && rows.get(this.#selected);
    if (active) this.box.setAttribute("aria-activedescendant", active.id);
    else this.box.removeAttribute("aria-activedescendant");
  }

  /** @type {(song: Song, index: number) => HTMLElement} */
  #row(song, index) {
    const cover = element("canvas", {
      width: `${COVER_PX}`,
      height: `${COVER_PX}`,
      "aria-hidden": "true",
    });
    paintCover(cover, song, this.#palette);
    const title = element("bdi", {}, favourites.has(song.key) ? `★ ${song.title}` : song.title);
    const grade = song.choices.findLast((choice) => choice.grade)?.grade ?? "";
    const place = { "aria-posinset": `${index + 1}`, "aria-setsize": `${this.#shown.length}` };
    const row = element("div", { role: "option", id: `song-row-${index}`, ...place }, cover, title);
    row.append(element("small", { dir: "auto" }, song.artist), element("b", {}, grade));
    row.style.top = `${index * ROW_REM}rem`;
    row.onclick = () => this.#select(song);
    return row;
  }
}
