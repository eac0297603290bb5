// Spectators' cheers: the buttons that send them, and the emotes that float up beside the game.

import { find } from "../dom.js";
import { loadSetting, saveSetting } from "../settings.js";
import { client } from "./play.js";

/** However large the crowd, only so many of each emote start at once. */
const MAX_PER_BATCH = 3;
const SHOWN_MS = 1_600;

const stream = find("#cheers", HTMLElement);
const emotes = [...find("template", HTMLTemplateElement, stream).content.children];
const showBox = find("#show-cheers", HTMLInputElement);

showBox.checked = loadSetting("cheers", true);
showBox.onchange = () => saveSetting("cheers", showBox.checked);
client.onCheers = (counts) => {
  if (!showBox.checked || document.hidden) return;
  for (const [emote, count] of counts.entries()) {
    for (let made = 0; made < Math.min(count, MAX_PER_BATCH); made++) float(emotes[emote]);
  }
};
// The socket may have opened before this module ran.
client.socket.send(["cheer"]);
for (const [emote, button] of document.querySelectorAll(".cheer-buttons button").entries()) {
  button.append(emotes[emote].cloneNode(true));
  button.addEventListener("click", () => client.socket.send(["cheer", emote]));
}

/** @param {Element} emote */
function float(emote) {
  const copy = /** @type {SVGElement} */ (emote.cloneNode(true));
  copy.style.left = `${2 + 20 * Math.random()}%`;
  stream.append(copy);
  setTimeout(() => copy.remove(), SHOWN_MS);
}
