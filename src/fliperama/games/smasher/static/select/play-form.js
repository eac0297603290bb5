// Joins the song select to the form on the game's own page, which has the modes and their options.

import { find } from "#arcade/dom.js";
import { loadSetting, saveSetting } from "#arcade/settings.js";
import { fetchSongs, SongSelect } from "./song-select.js";

const RANKED_MODES = ["fight", "attack"];
const RETRY_MS = 3000;

/** @param {HTMLFormElement} form */
export async function bindPlayForm(form) {
  const songs = await fetchSongs().catch(() => null);
  if (!songs) return void setTimeout(() => bindPlayForm(form), RETRY_MS);
  const modes = [...find("#modes", HTMLElement).querySelectorAll("input")];
  const last = loadSetting("smasher.choice", { song: 0, difficulty: 1, mode: "fight" });
  const mode = () => modes.find((radio) => radio.checked) ?? modes[0];
  const play = () => find("fieldset[data-mode]:enabled .primary", HTMLButtonElement, form).click();
  const select = new SongSelect(songs, last, {
    actions: find("#play-actions", HTMLElement),
    changed: update,
    accept: play,
    race({ matchId, name }) {
      Object.assign(form.dataset, { ghost: matchId, ghostName: name });
      play();
      form.dataset.ghost = "";
    },
    nextMode: () => modes[(modes.indexOf(mode()) + 1) % modes.length].click(),
  });

  function update() {
    const { song, difficulty = 1 } = select.choice.options;
    find("[name=song]", HTMLInputElement, form).value = `${song}`;
    find("[name=difficulty]", HTMLInputElement, form).value = `${difficulty}`;
    for (const fields of form.querySelectorAll("fieldset[data-mode]")) {
      const isOff = fields.getAttribute("data-mode") !== mode().value;
      Object.assign(fields, { disabled: isOff, hidden: isOff });
      fields.querySelector("summary b")?.replaceChildren(unusualChoicesIn(fields));
    }
    saveSetting("smasher.choice", { song, difficulty, mode: mode().value });
    const terms = new URLSearchParams(
      [...new FormData(form)].map(([name, value]) => [name, `${value}`]),
    );
    terms.delete("csrfmiddlewaretoken");
    select.board.show(RANKED_MODES.includes(mode().value) ? terms : null);
  }

  (modes.find((radio) => radio.value === last.mode) ?? modes[0]).checked = true;
  find("#song-select", HTMLElement).replaceChildren(select.root);
  find("#play-actions", HTMLElement).hidden = false;
  find("#play-actions", HTMLElement).addEventListener("change", update);
  select.start();
}

/** Choices are remembered, so those that are folded away must still show. @param {Element} fields */
function unusualChoicesIn(fields) {
  return [...fields.querySelectorAll("select")]
    .filter(({ selectedOptions: [chosen] }) => !chosen.defaultSelected)
    .map(({ labels: [label], selectedOptions: [chosen] }) => `${label.textContent}: ${chosen.text}`)
    .join(" · ");
}
