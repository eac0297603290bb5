// Shows new notifications one at a time, each once per browser tab. The inbox keeps them all.

import { find } from "../dom.js";

const SHOWN_MS = 8000;
const MAX_REMEMBERED = 50;
const KEY = "fliperama.toasted";

const container = find("#chat-toasts", HTMLElement);
const bar = find(".chat-bar", HTMLElement);
/** @type {Element[]} */
let waiting = [];
let dismissed = loadDismissed();
let timer = 0;

/** @param {Element[]} toasts The toasts that the server wants shown now, newest first. */
export function showToasts(toasts) {
  waiting = toasts.filter(({ id }) => !dismissed.includes(id));
  const [next] = waiting;
  if (next?.id === container.firstElementChild?.id) return;
  clearTimeout(timer);
  container.replaceChildren(...waiting.slice(0, 1).map((toast) => toast.cloneNode(true)));
  // An invitation stays until it is answered, or has expired.
  if (next && !next.querySelector(".chat-answer"))
    timer = window.setTimeout(dismissWhenIdle, SHOWN_MS);
}

function dismissWhenIdle() {
  if (container.matches(":hover, :focus-within"))
    timer = window.setTimeout(dismissWhenIdle, SHOWN_MS);
  else dismiss();
}

function dismiss() {
  dismissed = [...dismissed, container.firstElementChild?.id ?? ""].slice(-MAX_REMEMBERED);
  showToasts(waiting);
}

/** Behind a modal dialog, such as the pause menu, a toast could be neither heard nor answered. */
function moveIntoModal() {
  const dialog = document.querySelector("dialog:modal");
  if (container.parentElement === (dialog ?? bar)) return;
  if (dialog) dialog.append(container);
  else bar.prepend(container);
}

/** @returns {string[]} */
function loadDismissed() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  } catch {
    return [];
  }
}

new MutationObserver(moveIntoModal).observe(document.body, {
  subtree: true,
  attributeFilter: ["open"],
});
moveIntoModal();
window.addEventListener("pagehide", () => {
  const seen = container.querySelector(".chat-answer")
    ? []
    : [container.firstElementChild?.id ?? ""];
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...dismissed, ...seen].filter(Boolean)));
  } catch {
    // Without storage, the next page shows a recent toast once more.
  }
});
container.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("[data-dismiss]")) dismiss();
});
