// Shows and clears the page's error notice, and retries the htmx fetches that fail in an outage.

import { find } from "./dom.js";
import { gettext } from "./i18n.js";

const RETRY_MS = 2000;
const OUTAGES = [502, 503, 504];

/** @type {WeakMap<Element, number>} */
const retries = new WeakMap();
/**
 * Whether the notice is about the visitor's own action, in which case a refresh must not clear it.
 */
let isNoticeForAction = false;

function clearNotice() {
  find("#notices", HTMLElement).replaceChildren();
}

/** @param {string} html The server's notice about what the visitor did, or nothing. */
export function showNoticeOfAction(html) {
  isNoticeForAction = true;
  find("#notices", HTMLElement).innerHTML = html;
}

export function showNoAnswer() {
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.textContent = gettext("The arcade is not answering. Check your connection.");
  isNoticeForAction = false;
  find("#notices", HTMLElement).replaceChildren(notice);
}

/**
 * Repeats a failed GET, since no live update will prompt the page to fetch it again.
 * @param {{ elt: Element, verb: string, path: string }} request
 */
function retry({ elt: source, verb, path }) {
  if (verb !== "get") return;
  const ask = () => source.isConnected && Reflect.get(window, "htmx").ajax(verb, path, { source });
  clearTimeout(retries.get(source));
  retries.set(source, window.setTimeout(ask, RETRY_MS * (1 + Math.random())));
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  const isOutage = OUTAGES.includes(detail.xhr.status);
  if (isOutage) retry(detail.requestConfig);
  if (detail.xhr.getResponseHeader("HX-Retarget")) {
    isNoticeForAction = detail.requestConfig.verb !== "get";
  } else if (isOutage) {
    detail.shouldSwap = false; // The response is a proxy's, and would blank a part of the page.
    showNoAnswer();
  }
});
document.addEventListener("htmx:beforeRequest", (event) => {
  const { verb } = /** @type {CustomEvent} */ (event).detail.requestConfig;
  if (verb !== "get" || !isNoticeForAction) clearNotice();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && clearNotice());
document.addEventListener("htmx:sendError", (event) => {
  retry(/** @type {CustomEvent} */ (event).detail.requestConfig);
  showNoAnswer();
});
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.closest("#notices")) clearNotice();
});
