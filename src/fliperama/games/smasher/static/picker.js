// Opens the song select over a form, such as a room's or a tournament's, and fills in its fields.

/** @import { Choice, Song } from "./select/catalogue.js" */

import { gettext } from "#arcade/i18n.js";
import { element } from "./select/element.js";
import { fetchSongs, nameOf, SongSelect } from "./select/song-select.js";

const STYLES = new URL("select/select.css", import.meta.url).href;

/** @param {string} fieldId That of the form's list of songs. */
export default async function pick(fieldId) {
  if (!document.querySelector(`link[href="${STYLES}"]`)) {
    const link = element("link", { rel: "stylesheet", href: STYLES });
    await new Promise((resolve) => {
      link.onload = link.onerror = resolve;
      document.head.append(link);
    });
  }
  const songs = (await fetchSongs()).filter((song) => song.mayShare);
  const closing = new AbortController();
  const choose = element("button", { class: "primary" }, gettext("Choose"));
  const cancel = element("button", {}, gettext("Cancel"));
  const dialog = element("dialog", { class: "panel song-picker", "aria-label": gettext("Songs") });
  const first = {
    song: Number(fieldOf(fieldId, "song")?.value),
    difficulty: Number(fieldOf(fieldId, "difficulty")?.value ?? 1),
  };
  const select = new SongSelect(songs, first, {
    actions: element("p", { class: "actions" }, choose, cancel),
    changed(_, { options }) {
      const terms = Object.entries({ ...options, mode: "attack", notes: 2 });
      select.board.show(new URLSearchParams(terms.map(([name, value]) => [name, `${value}`])));
    },
    accept: () => choose.click(),
    race: null,
    signal: closing.signal,
  });
  choose.onclick = () => {
    dialog.close();
    fillIn(fieldId, select.song, select.choice);
  };
  cancel.onclick = () => dialog.close();
  dialog.onclose = () => {
    closing.abort();
    dialog.remove();
  };
  dialog.append(select.root);
  document.body.append(dialog);
  dialog.showModal();
  select.start();
  select.focus();
}

/**
 * A field is looked up each time, since a live page may have replaced it.
 * @type {(fieldId: string, name: string) => HTMLSelectElement | null}
 */
function fieldOf(fieldId, name) {
  if (name !== "song" && !fieldId.endsWith("song")) return null;
  const field = document.getElementById(name === "song" ? fieldId : fieldId.replace(/song$/, name));
  return field instanceof HTMLSelectElement ? field : null;
}

/** @type {(fieldId: string, song: Song, choice: Choice) => void} */
function fillIn(fieldId, song, choice) {
  for (const [name, value] of Object.entries(choice.options)) {
    const field = fieldOf(fieldId, name);
    if (!field || field.value === `${value}`) continue;
    if (![...field.options].some((option) => option.value === `${value}`)) {
      field.append(new Option(`${song.title} · ${nameOf(choice)}`, `${value}`));
    }
    field.value = `${value}`;
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}
