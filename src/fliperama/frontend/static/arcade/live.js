// Keeps a page current over one socket. An update of type X becomes the event `live:X` on the
// body, and `live:Subscribed` follows each (re)connection. htmx fetches again on those.

import { find, setText, socketUrl } from "./dom.js";
import { gettext } from "./i18n.js";
import { onWake } from "./wake-lock.js";

const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 5000;
/** A shorter gap is over before it is worth a word. */
const NOTICED_WAIT_MS = 2000;
const LOGGED_OUT = 4006;
/** The tab that ended the login is on its way to another page, which a reload would call off. */
const RELOAD_AFTER_MS = 2000;

/** @type {Set<string>} */
const tickets = new Set();
/** @type {WebSocket | null} */
let socket = null;
let waitMs = FIRST_WAIT_MS;
let announcement = 0;
let retry = 0;

/** @param {string} ticket The first one that a page gives says who is looking. */
export function follow(ticket) {
  if (tickets.has(ticket)) return;
  tickets.add(ticket);
  if (!socket) connect();
  else if (socket.readyState === WebSocket.OPEN) socket.send(ticket);
}

function connect() {
  const [[first], previous] = [tickets, socket];
  clearTimeout(retry);
  const opened = new WebSocket(socketUrl("/live", first));
  socket = opened;
  opened.onopen = () => {
    for (const ticket of [...tickets].slice(1)) opened.send(ticket);
  };
  opened.onmessage = ({ data }) => {
    previous?.close(); // Not sooner, or the player would be seen to go offline.
    waitMs = FIRST_WAIT_MS;
    tell("");
    const detail = JSON.parse(data);
    const announce = () => {
      document.body.dispatchEvent(new CustomEvent(`live:${detail.type}`, { detail }));
    };
    if (detail.type !== "Subscribed") return announce();
    // One fetch does for all the topics that were subscribed to together.
    clearTimeout(announcement);
    announcement = window.setTimeout(announce, 30);
  };
  opened.onclose = ({ code }) => {
    previous?.close();
    if (socket !== opened) return;
    if (code === LOGGED_OUT) return void setTimeout(reload, RELOAD_AFTER_MS);
    waitMs = Math.min(2 * waitMs, MAX_WAIT_MS);
    if (waitMs >= NOTICED_WAIT_MS) tell(gettext("Connection lost. Reconnecting…"));
    retry = window.setTimeout(connect, waitMs);
  };
}

/** As whoever the visitor now is. Unlike `location.reload`, this never sends a form again. */
function reload() {
  tell(gettext("Your login has changed. Reload the page.")); // Unsaved work can hold it back.
  location.replace(location.origin + location.pathname + location.search);
}

/** @param {string} text */
function tell(text) {
  setText(find("#connection", HTMLElement), text);
}

onWake(() => socket && connect());
// Safari keeps pages for Back in spite of `no-store`, and would show them to whoever comes next.
addEventListener("pagehide", ({ persisted }) => {
  if (persisted) document.documentElement.hidden = true;
});
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (location.hash) location.reload();
  else reload();
});
