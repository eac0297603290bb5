// Shows new notifications one at a time, each once in a tab. The inbox keeps them all.

import { find } from "../dom.js";
import { request } from "./requests.js";

const SHOWN_MS = 8000;
const REMEMBERED = 50;
const KEY = "fliperama.toasted";

const place = find("#chat-toasts", HTMLElement);
const bar = find(".chat-bar", HTMLElement);
/** @type {Element[]} */
let waiting = [];
let done = recall();
let timer = 0;

/** @param {Element[]} toasts All that deserve one now, the newest first. */
export function offer(toasts) {
  waiting = toasts.filter(({ id }) => !done.includes(id));
  const [next] = waiting;
  if (next?.id === place.firstElementChild?.id) return;
  clearTimeout(timer);
  place.replaceChildren(...waiting.slice(0, 1));
  // An invitation stays until it is answered, or has expired.
  if (next && !next.querySelector("form")) timer = window.setTimeout(fade, SHOWN_MS);
}

function fade() {
  if (place.matches(":hover, :focus-within")) timer = window.setTimeout(fade, SHOWN_MS);
  else dismiss();
}

function dismiss() {
  done = [...done, place.firstElementChild?.id ?? ""].slice(-REMEMBERED);
  offer(waiting);
}

/** Behind a modal dialog, such as the pause menu, a toast could be neither heard nor answered. */
function stayInReach() {
  const dialog = document.querySelector("dialog:modal");
  if (place.parentElement === (dialog ?? bar)) return;
  if (dialog) dialog.append(place);
  else bar.prepend(place);
}

/** @returns {string[]} */
function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  } catch {
    return [];
  }
}

new MutationObserver(stayInReach).observe(document.body, {
  subtree: true,
  attributeFilter: ["open"],
});
stayInReach();
window.addEventListener("pagehide", () => {
  const seen = place.querySelector("form") ? [] : [place.firstElementChild?.id ?? ""];
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...done, ...seen].filter(Boolean)));
  } catch {
    // Without storage, the next page shows a recent toast once more.
  }
});
place.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("[data-dismiss]")) dismiss();
});
// Declining must not take a player away from their match.
place.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && "stays" in form.dataset)) return;
  event.preventDefault();
  const { ok, text } = await request(form.action, new FormData(form));
  const toast = form.closest(".chat-toast");
  if (!toast?.isConnected) return;
  if (ok) dismiss();
  else find(".chat-news", HTMLElement, toast).textContent = text;
});
