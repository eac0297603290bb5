// The chat button, the panel and the counts on every page, and what keeps them current.

import { find, setText } from "../dom.js";
import { follow } from "../live.js";
import { ConversationView, isPlainChatLink } from "./conversation-view.js";
import { initList, patchList } from "./lists.js";
import { request } from "./requests.js";
import { throttled } from "./throttle.js";
import { showToasts } from "./toasts.js";

const PERSONAL_GAP_MS = 300;
const OPEN_GAP_MS = 1000;
const CLOSED_GAP_MS = 20000;
const OUTAGE_GAP_MS = 4000;
// When the server answers slowly, pages wait this many times as long before they ask again.
const BACKOFF_FACTOR = 20;

const dock = find("#chat-dock", HTMLElement);
const toggle = find("#chat-toggle", HTMLButtonElement);
const panel = find("#chat-panel", HTMLElement);
const page = document.getElementById("chat-page");
const inbox = document.getElementById("inbox");
const room = `?${new URLSearchParams({ room: dock.dataset.room ?? "" })}`;
const home = `/chat/${room}`;

const askForRefresh = throttled(refresh);
const refreshNow = () => askForRefresh(() => 0);
const refreshSoon = () => askForRefresh(() => PERSONAL_GAP_MS);
const chat = new ConversationView(page ?? panel, { home, onStatus, onChange: refreshNow });
let hasActor = "live" in document.body.dataset;
let hasFetchedCount = false;
let hasFailedRequest = false;

function isOpen() {
  return Boolean(page) || !panel.hidden;
}

async function refresh() {
  if (inbox) {
    const { ok, content } = await request(inbox.dataset.address ?? "");
    if (ok) patchList(inbox, content, true);
  }
  if (isOpen() && chat.address) return chat.refresh();
  if (isOpen() && hasFailedRequest) return chat.visit(home, "");
  if (!hasActor) return;
  const { ok, content } = await request(`/chat/status/${room}`);
  if (ok) onStatus(content);
}

/** @param {ParentNode} content */
function onStatus(content) {
  const status = find("#chat-status", HTMLElement, content);
  const tickets = [...status.querySelectorAll("[data-live]")];
  for (const ticket of tickets) follow(ticket.getAttribute("data-live") ?? "");
  hasFailedRequest = false;
  hasActor = "known" in status.dataset;
  setText(find("#chat-unread", HTMLElement), status.dataset.unread ?? "");
  setText(find("#chat-unseen", HTMLElement), status.dataset.unseen ?? "");
  find("#chat-inbox", HTMLElement).hidden = !hasActor;
  if (!inbox) showToasts([...status.querySelectorAll(".chat-toast")]);
}

/** A public message reaches every page at once, so these fetches are rare and spread out. */
function onEveryoneChatChanged() {
  if (isOpen() && document.querySelector("#chat-tab-everyone[aria-selected=true]")) {
    askForRefresh((tookMs) => Math.max(OPEN_GAP_MS, BACKOFF_FACTOR * tookMs), OPEN_GAP_MS / 2);
  } else if (!toggle.textContent?.includes("+")) {
    askForRefresh(() => (hasFetchedCount ? CLOSED_GAP_MS : 0), CLOSED_GAP_MS / 5);
    hasFetchedCount = true;
  }
}

/** @param {boolean} opens */
function setPanelOpen(opens) {
  panel.hidden = !opens;
  toggle.setAttribute("aria-expanded", String(opens));
  document.body.classList.toggle("chatting", opens);
}

/** On a small screen the panel covers the page, so it closes when it hides the focused element. */
function closeIfCoveringFocus() {
  const focused = document.querySelector(":focus-visible");
  if (panel.hidden || !focused || dock.contains(focused)) return;
  const [box, cover] = [focused.getBoundingClientRect(), panel.getBoundingClientRect()];
  if (box.bottom > cover.top && box.left >= cover.left) setPanelOpen(false);
}

/** @param {boolean} opens */
function showPanel(opens) {
  setPanelOpen(opens);
  if (opens) return panel.focus();
  toggle.focus();
  // In a match the keys go back to the game, where Space must not press this button.
  if (document.body.classList.contains("playing")) toggle.blur();
}

toggle.addEventListener("click", () => {
  showPanel(Boolean(panel.hidden));
  if (isOpen()) chat.visit(chat.address || home);
});
find("#chat-toasts", HTMLElement).addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || !isPlainChatLink(link, event)) return;
  event.preventDefault();
  if (!page) showPanel(true);
  chat.visit(link.pathname + room);
});
dock.addEventListener("keydown", (event) => {
  if (panel.hidden) return;
  const closes = event.key === "Escape" && !event.isComposing;
  if (closes || event.composedPath().includes(panel)) event.stopPropagation();
  if (!closes) return;
  event.preventDefault();
  showPanel(false);
});

// Wait a frame, until the browser has scrolled to the focused element.
document.addEventListener("focusin", () => requestAnimationFrame(closeIfCoveringFocus));

for (const type of ["ChatChanged", "InboxChanged", "Subscribed"]) {
  document.body.addEventListener(`live:${type}`, refreshSoon);
}
// Who is in a room, and on which team, decides which conversations there are.
document.body.addEventListener("live:RoomChanged", () => askForRefresh(() => OPEN_GAP_MS));
document.body.addEventListener("live:EveryoneChatChanged", onEveryoneChatChanged);
// No update announces that the chat service is back after an outage, so poll for it.
document.body.addEventListener("chat:failed", () => {
  hasFailedRequest = true;
  askForRefresh(() => OUTAGE_GAP_MS);
});
if (inbox) initList(inbox);
toggle.disabled = false;
refreshNow();
