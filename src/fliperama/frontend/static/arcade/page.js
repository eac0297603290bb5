// Brings every page to life, and again whenever htmx replaces a part of it.

import { announce, announceChanges } from "./announce.js";
import { find, setText } from "./dom.js";
import { keepFocus } from "./focus.js";
import { gettext } from "./i18n.js";
import { follow } from "./live.js";
import { loadSetting, saveSetting } from "./settings.js";
import { keepScreenOn } from "./wake-lock.js";

const dates = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});

const READ_OUT_MS = 500;
const RETRY_MS = 2000;
const OUTAGES = [502, 503, 504];
/** A match or a replay, a room, a tournament or its projector. */
const WATCHED_WITHOUT_TOUCHING = ".arena, #room, #live";

/** @type {WeakMap<Element, number>} */
const retries = new WeakMap();
let isLeaving = false;
/** Whether the notice answers something that the visitor did, so that no refresh may clear it. */
let isNoticeAnAnswer = false;

function enliven() {
  for (const element of document.querySelectorAll("[data-live]")) {
    follow(element.getAttribute("data-live") ?? "");
  }
  localiseTimes();
  announceChanges();
}

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    setText(time, dates.format(new Date(time.dateTime)));
  }
}

/** What a form came back with. A screen reader starts on a new page before it hears changes. */
function pointOutAnswers() {
  const faulty = document.querySelector("main [aria-invalid=true]");
  if (faulty instanceof HTMLElement) faulty.focus();
  for (const answer of document.querySelectorAll("main :is(.done, [role=alert])")) {
    setTimeout(announce, READ_OUT_MS, answer.textContent);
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
  if (!copied && !document.execCommand("copy")) return;
  setText(button, gettext("Copied"));
  announce(gettext("Copied"));
}

/** @param {HTMLSelectElement} select */
function remember(select) {
  const chosen = loadSetting(select.id, select.value);
  if ([...select.options].some(({ value }) => value === chosen)) select.value = chosen;
  select.onchange = () => saveSetting(select.id, select.value);
}

function clearNotice() {
  find("#notices", HTMLElement).replaceChildren();
}

/** @param {string} message */
function showNotice(message) {
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.textContent = message;
  isNoticeAnAnswer = false;
  find("#notices", HTMLElement).replaceChildren(notice);
}

/**
 * No update will come for what a page failed to fetch in an outage, so it asks again.
 * @param {{ elt: Element, verb: string, path: string }} request
 */
function retry({ elt: source, verb, path }) {
  if (verb !== "get") return;
  const ask = () => source.isConnected && Reflect.get(window, "htmx").ajax(verb, path, { source });
  clearTimeout(retries.get(source));
  retries.set(source, window.setTimeout(ask, RETRY_MS));
}

/** @param {CustomEvent} event */
function weatherOutage({ detail }) {
  if (!OUTAGES.includes(detail.xhr.status)) return;
  retry(detail.requestConfig);
  if (detail.xhr.getResponseHeader("HX-Retarget")) return;
  detail.shouldSwap = false; // The answer is a proxy's, and would blank a part of the page.
  showNotice(gettext("The arcade is not answering. Check your connection."));
}

document.addEventListener("htmx:beforeSwap", (event) => {
  weatherOutage(/** @type {CustomEvent} */ (event));
});
// Settling comes a frame or two after the swap, which is long enough to see a time in UTC.
document.addEventListener("htmx:afterSwap", localiseTimes);
document.addEventListener("htmx:afterSettle", enliven);
document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  if (xhr.getResponseHeader("HX-Retarget")) isNoticeAnAnswer = requestConfig.verb !== "get";
});
document.addEventListener("htmx:beforeRequest", (event) => {
  const { verb } = /** @type {CustomEvent} */ (event).detail.requestConfig;
  if (verb !== "get" || !isNoticeAnAnswer) clearNotice();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && clearNotice());
// A room leads on to its match, so leaving the room in the history would make Back a loop.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const next = /** @type {CustomEvent} */ (event).detail.xhr.getResponseHeader("HX-Redirect");
  if (!next) return;
  event.preventDefault();
  if (!isLeaving) location.replace(next); // A second update would start the load over again.
  isLeaving = true;
});
document.addEventListener("htmx:sendError", (event) => {
  retry(/** @type {CustomEvent} */ (event).detail.requestConfig);
  showNotice(gettext("The arcade is not answering. Check your connection."));
});
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.copies) copy(target);
  if ("prints" in target.dataset) print();
  if (target.closest("#notices")) clearNotice();
});
enliven();
keepFocus();
if (document.querySelector(WATCHED_WITHOUT_TOUCHING)) keepScreenOn();
pointOutAnswers();
for (const select of document.querySelectorAll("[data-remembers] select")) {
  if (select instanceof HTMLSelectElement) remember(select);
}
