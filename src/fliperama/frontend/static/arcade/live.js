// Keeps a page current over one socket. An update of type X becomes the event `live:X` on the
// body, and `live:Subscribed` follows each (re)connection. htmx fetches again on those.

import { find, setText, socketUrl } from "./dom.js";
import { gettext } from "./i18n.js";
import { onWake } from "./wake-lock.js";

const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 5000;
/** The page says that it is reconnecting only once the retry delay has grown to this. */
const NOTICED_WAIT_MS = 2000;
const LOGGED_OUT = 4006;
/** The tab that logged out is navigating away, and an immediate reload would cancel that. */
const RELOAD_AFTER_MS = 2000;

/** @type {Set<string>} */
const tickets = new Set();
/** @type {WebSocket | null} */
let socket = null;
let waitMs = FIRST_WAIT_MS;
let subscribedTimer = 0;
let retryTimer = 0;

/** @param {string} ticket The page's first ticket identifies the viewer. */
export function follow(ticket) {
  if (tickets.has(ticket)) return;
  tickets.add(ticket);
  if (!socket) connect();
  else if (socket.readyState === WebSocket.OPEN) socket.send(ticket);
}

function connect() {
  const [[first], previous] = [tickets, socket];
  clearTimeout(retryTimer);
  const opened = new WebSocket(socketUrl("/live", first));
  socket = opened;
  opened.onopen = () => {
    for (const ticket of [...tickets].slice(1)) opened.send(ticket);
  };
  opened.onmessage = ({ data }) => {
    previous?.close(); // Closing it sooner would briefly show the player as offline.
    waitMs = FIRST_WAIT_MS;
    showStatus("");
    const detail = JSON.parse(data);
    const dispatch = () => {
      document.body.dispatchEvent(new CustomEvent(`live:${detail.type}`, { detail }));
    };
    if (detail.type !== "Subscribed") return dispatch();
    // Debounce, so that topics subscribed to together cause one fetch.
    clearTimeout(subscribedTimer);
    subscribedTimer = window.setTimeout(dispatch, 30);
  };
  opened.onclose = ({ code }) => {
    previous?.close();
    if (socket !== opened) return;
    if (code === LOGGED_OUT) return void setTimeout(reloadPage, RELOAD_AFTER_MS);
    waitMs = Math.min(2 * waitMs, MAX_WAIT_MS);
    if (waitMs >= NOTICED_WAIT_MS) showStatus(gettext("Connection lost. Reconnecting…"));
    retryTimer = window.setTimeout(connect, waitMs);
  };
}

/** Reloads after a change of login. Unlike `location.reload`, it never submits a form again. */
export function reloadPage() {
  // This shows if a page with unsaved changes blocks the reload.
  showStatus(gettext("Your login has changed. Reload the page."));
  location.replace(location.origin + location.pathname + location.search);
}

/** @param {string} text */
function showStatus(text) {
  setText(find("#connection", HTMLElement), text);
}

onWake(() => socket && connect());
