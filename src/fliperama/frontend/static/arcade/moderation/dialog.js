// For GMs and admins: a tap on any player's name opens what they can do to that player.

import { find } from "../dom.js";

const dialog = find("#moderation", HTMLDialogElement);
const content = find(".moderating", HTMLElement, dialog);
const link = find("#moderation-link", HTMLAnchorElement);

/** The surest way that the page has of saying who it is. @param {Element} name */
function addressFor(name) {
  const [, pathCode] = /^\/t\/(\w+)\//.exec(location.pathname) ?? [];
  const event = pathCode ?? document.getElementById("chat-dock")?.dataset.room ?? "";
  const playerId = name.closest("[data-author]")?.getAttribute("data-author");
  if (playerId) return `/moderation/players/${playerId}/?${new URLSearchParams({ event })}`;
  const entrant = name.closest("[data-entrant]")?.getAttribute("data-entrant") ?? "";
  const query = new URLSearchParams({ event, entrant, name: name.textContent });
  return `/moderation/players/?${query}`;
}

document.addEventListener("click", async (event) => {
  const name = event.target instanceof Element && event.target.closest("[data-person]");
  if (!name || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const around = name.closest("a");
  link.hidden = !around;
  link.href = around?.href ?? "/";
  content.replaceChildren();
  dialog.showModal();
  await Reflect.get(window, "htmx").ajax("GET", addressFor(name), { target: content });
});

// Only a click on the backdrop lands on the dialog and outside its box.
dialog.addEventListener("click", ({ target, offsetX, offsetY }) => {
  const isOutside = Math.min(offsetX, offsetY) < 0 || offsetX > dialog.offsetWidth;
  if (target === dialog && (isOutside || offsetY > dialog.offsetHeight)) dialog.close();
});

// htmx sends a form before `buttons.js` would hear of it, so the question comes at the click.
document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest(".moderating [data-asks]");
  if (button && !confirm(button.getAttribute("data-asks") ?? "")) event.preventDefault();
});
