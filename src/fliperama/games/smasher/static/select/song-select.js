// The song select: the list, and beside it the selected song with its difficulties and its board.

/** @import { Place } from "./board.js" */
/** @import { Choice, Song } from "./catalogue.js" */

import { minutes } from "#arcade/dom.js";
import { followGamepads } from "#arcade/gamepad-menu.js";
import { gettext } from "#arcade/i18n.js";
import { paletteOf } from "#arcade/surface.js";
import { Board } from "./board.js";
import { favourites, songsOf, toggleFavourite } from "./catalogue.js";
import { paintCover } from "./cover.js";
import { element } from "./element.js";
import { Preview } from "./preview.js";
import { SongList } from "./song-list.js";

const COVER_PX = "320";

/** Throws if the arcade cannot be reached. */
export async function fetchSongs() {
  const response = await fetch("/games/smasher/catalogue/");
  if (!response.ok) throw new Error("No catalogue");
  return songsOf(await response.json());
}

/** @param {Choice} choice */
export function nameOf({ name, level }) {
  return name || [gettext("Easy"), gettext("Medium"), gettext("Hard"), gettext("Expert")][level];
}

/**
 * @typedef {object} Host What the page around the song select does.
 * @property {HTMLElement} actions Its own buttons, which go under the difficulties.
 * @property {(song: Song, choice: Choice) => void} changed
 * @property {() => void} accept
 * @property {((place: Place) => void) | null} race
 * @property {() => void} [nextMode]
 * @property {AbortSignal} [signal] Is aborted when the song select is closed.
 */

export class SongSelect {
  #cover = element("canvas", { width: COVER_PX, height: COVER_PX, "aria-hidden": "true" });
  #about = element("div", {});
  #levels = element("div", {
    class: "song-levels",
    role: "radiogroup",
    "aria-label": gettext("Difficulty"),
  });
  #listen = element("button", { type: "button", "aria-pressed": "false" }, gettext("Preview"));
  #star = element("button", { type: "button", "aria-label": gettext("Favourite") }, "★");
  #palette = paletteOf(document.documentElement);
  #preview = new Preview((isPlaying) => this.#listen.setAttribute("aria-pressed", `${isPlaying}`));
  #list;
  #host;

  /** @param {Song[]} songs @param {{ song: number, difficulty?: number }} first @param {Host} host */
  constructor(songs, first, host) {
    /** @param {Choice} choice */
    const isFirst = ({ options }) =>
      options.song === first.song && (options.difficulty ?? first.difficulty) === first.difficulty;
    this.song = songs.find(({ choices }) => choices.some(isFirst)) ?? songs[0];
    this.choice = this.song.choices.find(isFirst) ?? this.song.choices[0];
    this.#host = host;
    this.board = new Board(host.race);
    this.#list = new SongList(songs, this.#palette, (song) => this.#select(song));
    const buttons = element("p", {}, this.#listen, this.#star);
    const heading = element("div", { class: "song-heading" }, this.#cover, this.#about, buttons);
    const detail = element("div", { class: "song-detail" }, heading, this.#levels, host.actions);
    this.root = element("div", { class: "song-select" }, this.#list.root, detail, this.board.root);
    this.#bind();
  }

  /** Call it once `root` is in the page. */
  start() {
    this.#showSong();
  }

  focus() {
    this.#list.box.focus();
  }

  #bind() {
    const [host, list] = [this.#host, this.#list];
    this.#listen.onclick = () =>
      this.#preview.isPlaying ? this.#preview.stop() : this.#preview.play(this.song);
    this.#star.onclick = () => {
      toggleFavourite(this.song);
      list.arrange();
      this.#showSong();
    };
    /** @type {Record<string, () => void>} */
    const actions = {
      left: () => this.#shift(-1),
      right: () => this.#shift(1),
      accept: host.accept,
    };
    list.box.addEventListener("keydown", (event) => {
      const action = { ArrowLeft: actions.left, ArrowRight: actions.right, Enter: actions.accept }[
        event.key
      ];
      if (action) event.preventDefault();
      action?.();
    });
    const moves = { up: () => list.move(-1), down: () => list.move(1) };
    followGamepads(
      { ...actions, ...moves, mode: host.nextMode, favourite: () => this.#star.click() },
      host.signal,
    );
    host.signal?.addEventListener("abort", () => this.#preview.stop());
  }

  /** The difficulty stays as near as it can to the one before. @param {Song} song */
  #select(song) {
    /** @param {Choice} choice */
    const distance = ({ level }) => Math.abs(level - this.choice.level);
    [this.song, this.choice] = [
      song,
      song.choices.toSorted((a, b) => distance(a) - distance(b))[0],
    ];
    this.#showSong();
    this.#preview.follow(song);
  }

  /** @param {number} step */
  #shift(step) {
    const { choices } = this.song;
    const index = Math.max(0, Math.min(choices.length - 1, choices.indexOf(this.choice) + step));
    this.#levels.querySelectorAll("input")[index].checked = true;
    this.#choose(choices[index]);
  }

  /** @param {Choice} choice */
  #choose(choice) {
    this.choice = choice;
    this.#host.changed(this.song, choice);
  }

  #showSong() {
    const { song } = this;
    const facts = `${Math.round(song.bpm)} BPM · ${minutes(song.lengthMs)}`;
    const title = element("bdi", {}, song.title);
    this.#about.replaceChildren(
      element("h3", {}, song.page ? element("a", { href: song.page }, title) : title),
      element("p", { dir: "auto" }, song.artist),
      element("p", { class: "hint" }, facts),
    );
    paintCover(this.#cover, song, this.#palette);
    this.#star.setAttribute("aria-pressed", `${favourites.has(song.key)}`);
    this.#levels.replaceChildren(...song.choices.map((choice) => this.#chip(choice)));
    this.#list.show(song);
    this.#choose(this.choice);
  }

  /** @param {Choice} choice */
  #chip(choice) {
    // It belongs to no form: the page sends the choice in its own fields.
    const radio = element("input", {
      type: "radio",
      name: "song-level",
      form: "none",
      class: "unseen",
    });
    radio.checked = choice === this.choice;
    radio.onchange = () => this.#choose(choice);
    const traits = [choice.lanes > 3 && gettext("4 lanes"), choice.hasHolds && gettext("Holds")];
    const facts = [
      gettext("Rating %(rating)s", { rating: choice.rating }),
      ...traits.filter(Boolean),
    ].join(" · ");
    const grade = element("b", {}, choice.grade);
    if (choice.grade)
      grade.prepend(element("span", { class: "unseen" }, `${gettext("Your best grade")}: `));
    return element(
      "label",
      {},
      radio,
      element("bdi", {}, nameOf(choice)),
      element("small", {}, facts),
      grade,
    );
  }
}
