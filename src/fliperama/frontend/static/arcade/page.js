// Brings every page to life, and again whenever htmx replaces a part of it.

import { find, setText } from "./dom.js";
import { gettext } from "./i18n.js";
import { follow } from "./live.js";
import { loadSetting, saveSetting } from "./settings.js";

const dates = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});

let isLeaving = false;

function enliven() {
  for (const element of document.querySelectorAll("[data-live]")) {
    follow(element.getAttribute("data-live") ?? "");
  }
  for (const time of document.querySelectorAll("time")) {
    setText(time, dates.format(new Date(time.dateTime)));
  }
}

/** @param {HTMLElement} button */
async function copy(button) {
  const field = find(button.dataset.copies ?? "", HTMLInputElement);
  field.select();
  // Plain HTTP on a LAN has no clipboard API.
  const copied = await navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  if (copied || document.execCommand("copy")) setText(button, gettext("Copied"));
}

/** @param {HTMLSelectElement} select */
function remember(select) {
  const chosen = loadSetting(select.id, select.value);
  if ([...select.options].some(({ value }) => value === chosen)) select.value = chosen;
  select.onchange = () => saveSetting(select.id, select.value);
}

/** @param {string} message */
function showNotice(message) {
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.textContent = message;
  find("#notices", HTMLElement).replaceChildren(notice);
}

document.addEventListener("htmx:afterSettle", enliven);
document.addEventListener("htmx:beforeRequest", () => {
  find("#notices", HTMLElement).replaceChildren();
});
// A room leads on to its match, so leaving the room in the history would make Back a loop.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const next = /** @type {CustomEvent} */ (event).detail.xhr.getResponseHeader("HX-Redirect");
  if (!next) return;
  event.preventDefault();
  if (!isLeaving) location.replace(next); // A second update would start the load over again.
  isLeaving = true;
});
document.addEventListener("htmx:sendError", () => {
  showNotice(gettext("The arcade is not answering. Check your connection."));
});
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.copies) copy(target);
  if ("prints" in target.dataset) print();
});
enliven();
for (const select of document.querySelectorAll("[data-remembers] select")) {
  if (select instanceof HTMLSelectElement) remember(select);
}
