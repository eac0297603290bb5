// Keeps a page's live parts current over one socket. `web/live/socket.py` lists the messages.
//
// A part is an element with `data-live`, which names it, and `data-version`. It gets the event
// `live:rendered` after each change, and `live:gone` when it has ended.

import { find, setText } from "./dom.js";
import { gettext } from "./i18n.js";
import { applyPatch } from "./patch.js";
import { onWake } from "./wake-lock.js";

const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 5000;
/** The page says that it is reconnecting only once the retry delay has grown to this. */
const NOTICED_WAIT_MS = 2000;
/** Pages that have all missed something ask for the whole at random moments within this. */
const SPREAD_MS = 1000;
const LOGGED_OUT = 4006;
/** The tab that logged out is navigating away, and an immediate reload would cancel that. */
const RELOAD_AFTER_MS = 2000;

/** @type {Map<string, HTMLElement>} The parts that the present socket follows, by name. */
const followed = new Map();
/** @type {HTMLElement[]} */
const offPage = [];
/** @type {WebSocket | null} */
let socket = null;
let isGreeted = false;
let login = document.body.dataset.login ?? "";
let player = document.body.dataset.player ?? "";
let waitMs = FIRST_WAIT_MS;
let retryTimer = 0;

/** Follows the parts that the page has now, and no others. Call it after changing which it has. */
export function followParts() {
  const parts = [...document.querySelectorAll("[data-live]"), ...offPage].filter(isWanted);
  const wanted = new Map(parts.map((part) => [part.dataset.live ?? "", part]));
  if (!socket && (wanted.size > 0 || login)) connect();
  if (!isGreeted) return;
  // New parts go first, so that the server keeps the data that they share with the old.
  for (const [name, part] of wanted) if (followed.get(name) !== part) follow(name, part);
  for (const name of followed.keys()) {
    if (!wanted.has(name) && followed.delete(name)) send("unfollow", name, "");
  }
}

/** @param {HTMLElement} part A part that is not in the page, for a script to take things from. */
export function addOffPagePart(part) {
  offPage.push(part);
}

/** The id of the viewer's player, or "" for a stranger. */
export function viewerId() {
  return player;
}

/** Connects again if the visitor was a stranger, since a request may have made them a guest. */
export function checkLogin() {
  if (!login) connect();
}

/** Reloads after a change of login. Unlike `location.reload`, it never submits a form again. */
export function reloadPage() {
  // This shows if a page with unsaved changes blocks the reload.
  showStatus(gettext("Your login has changed. Reload the page."));
  location.replace(location.origin + location.pathname + location.search);
}

/**
 * Showing some parts marks them as read, so a hidden page does without those.
 * @param {Element} part
 * @returns {part is HTMLElement}
 */
function isWanted(part) {
  if (!(part instanceof HTMLElement) || !part.dataset.live || part.closest("[hidden]"))
    return false;
  return !(document.hidden && "onlyWhenSeen" in part.dataset);
}

/** @type {(name: string, part: HTMLElement) => void} */
function follow(name, part) {
  followed.set(name, part);
  send("follow", name, part.dataset.version ?? "");
}

/** @param {string[]} message */
function send(...message) {
  if (isGreeted) socket?.send(JSON.stringify(message));
}

function connect() {
  const previous = socket;
  const query = new URLSearchParams({ login, language: document.documentElement.lang });
  const opened = new WebSocket(`${location.origin.replace("http", "ws")}/live?${query}`);
  clearTimeout(retryTimer);
  followed.clear();
  [socket, isGreeted] = [opened, false];
  opened.onmessage = ({ data }) => {
    previous?.close(); // Closing it sooner would briefly show the player as offline.
    if (socket === opened) receive(JSON.parse(data));
  };
  opened.onclose = ({ code }) => {
    previous?.close();
    if (socket !== opened) return;
    isGreeted = false;
    if (code === LOGGED_OUT) return void setTimeout(reloadPage, RELOAD_AFTER_MS);
    waitMs = Math.min(2 * waitMs, MAX_WAIT_MS);
    if (waitMs >= NOTICED_WAIT_MS) showStatus(gettext("Connection lost. Reconnecting…"));
    retryTimer = window.setTimeout(connect, waitMs * (0.5 + Math.random()));
  };
}

/** @param {any[]} message */
function receive([kind, name, base, version, patch]) {
  if (kind === "hello") return greet(name, base);
  if (kind === "event") return void document.body.dispatchEvent(new Event(`live:${name}`));
  const part = followed.get(name);
  if (!part) return;
  if (kind === "update") return update(name, part, base, version, patch);
  if (part.dispatchEvent(new Event("live:gone", { bubbles: true, cancelable: true }))) {
    setTimeout(() => location.reload(), Math.random() * SPREAD_MS);
  }
}

/** @type {(actualLogin: string, playerId: string) => void} */
function greet(actualLogin, playerId) {
  player = playerId;
  if (actualLogin !== login) {
    login = actualLogin;
    return connect();
  }
  [isGreeted, waitMs] = [true, FIRST_WAIT_MS];
  showStatus("");
  followParts();
  document.body.dispatchEvent(new Event("live:connected"));
}

/** @type {(name: string, part: HTMLElement, base: string, version: string, patch: any) => void} */
function update(name, part, base, version, patch) {
  try {
    if (base && base !== part.dataset.version) throw new Error("An update is missing");
    applyPatch(part, patch);
    part.dataset.version = version;
  } catch {
    part.dataset.version = "";
    followed.delete(name);
    setTimeout(followParts, Math.random() * SPREAD_MS);
  }
  Reflect.get(window, "htmx")?.process(part);
  part.dispatchEvent(new Event("live:rendered", { bubbles: true }));
}

/** @param {string} text */
function showStatus(text) {
  setText(find("#connection", HTMLElement), text);
}

document.addEventListener("visibilitychange", followParts);
onWake(() => socket && connect());
