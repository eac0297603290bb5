// The songs on offer, built-in and uploaded alike, and searching and sorting them.

import { loadSetting, saveSetting } from "#arcade/settings.js";

/** `merits.py` rates plays by the same figure. */
const RATING_PER_NOTE_A_SECOND = 1.75;

/**
 * @typedef {object} Choice One difficulty of a song.
 * @property {{ song: number, difficulty?: number }} options What a form sends to play it.
 * @property {string} name Its author's name for it, if any.
 * @property {number} level
 * @property {number} rating
 * @property {number} lanes
 * @property {boolean} hasHolds
 * @property {string} grade The player's best, or "".
 *
 * @typedef {object} Song
 * @property {string} key
 * @property {string} title
 * @property {string} artist
 * @property {string} words The title and the artist, as searches see them.
 * @property {string} audio
 * @property {number} lengthMs
 * @property {number} previewMs
 * @property {number} bpm
 * @property {number | null} boss For a built-in song.
 * @property {string} page For an uploaded one.
 * @property {boolean} mayShare
 * @property {Choice[]} choices Easiest first.
 */

const collator = new Intl.Collator(undefined, { sensitivity: "base", numeric: true });
/** @type {Record<string, (one: Song, other: Song) => number>} */
const ORDERS = {
  listed: () => 0,
  title: (one, other) => collator.compare(one.title, other.title),
  artist: (one, other) => collator.compare(one.artist, other.artist),
  rating: (one, other) => hardest(one) - hardest(other),
  tempo: (one, other) => one.bpm - other.bpm,
  length: (one, other) => one.lengthMs - other.lengthMs,
};

export const favourites = new Set(loadSetting("smasher.favourites", /** @type {string[]} */ ([])));

/** @param {Song} song */
export function toggleFavourite({ key }) {
  if (!favourites.delete(key)) favourites.add(key);
  saveSetting("smasher.favourites", [...favourites]);
}

/**
 * The built-in songs, and then the library's, newest first.
 * @type {(found: { own: any, library: any[][] | null }) => Song[]}
 */
export function songsOf({ own: { songs, grades }, library }) {
  /** @type {(notes: number, lengthMs: number) => number} */
  const rate = (notes, lengthMs) => {
    return Math.max(
      1,
      Math.round((RATING_PER_NOTE_A_SECOND * 1000 * notes) / Math.max(1, lengthMs)),
    );
  };
  const builtIn = /** @type {any[]} */ (songs).map(({ charts, ...song }, number) => ({
    ...song,
    artist: "Fliperama",
    audio: new URL(`../songs/${song.key}.mp3`, import.meta.url).href,
    boss: number,
    page: "",
    mayShare: true,
    choices: /** @type {any[][]} */ (charts).map(([id, notes, holds], level) => ({
      options: { song: number, difficulty: level },
      name: "",
      level,
      rating: rate(notes, song.lengthMs),
      lanes: 3,
      hasHolds: holds > 0,
      grade: grades[`${song.key}.${id}`] ?? "",
    })),
  }));
  const uploaded = (library ?? []).map((row) => {
    const [id, title, artist, digest, lengthMs, previewMs, bpm, mayShare, charts] = row;
    const choices = /** @type {any[][]} */ (charts).map(
      ([song, name, level, notes, lanes, holds]) => {
        const [rating, grade] = [rate(notes, lengthMs), grades[`track.${song}`] ?? ""];
        return { options: { song }, name, level, rating, lanes, hasHolds: holds > 0, grade };
      },
    );
    choices.sort((one, other) => one.rating - other.rating);
    const where = { key: `song.${id}`, audio: `/songs/audio/${digest}/`, page: `/songs/${id}/` };
    return { ...where, title, artist, lengthMs, previewMs, bpm, boss: null, mayShare, choices };
  });
  return [...builtIn, ...uploaded].map((song) => {
    return { ...song, words: folded(`${song.title} ${song.artist}`) };
  });
}

/** @type {(songs: Song[], wanted: { search: string, order: string, onlyFavourites: boolean }) => Song[]} */
export function arrange(songs, { search, order, onlyFavourites }) {
  const words = folded(search).split(" ");
  return songs
    .filter((song) => words.every((word) => song.words.includes(word)))
    .filter((song) => !onlyFavourites || favourites.has(song.key))
    .sort(ORDERS[order]);
}

/** @param {Song} song */
const hardest = ({ choices }) => choices.at(-1)?.rating ?? 0;

/** Without accents, letter case or punctuation. @param {string} text */
function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, "")
    .replace(/\s+/g, " ");
}
