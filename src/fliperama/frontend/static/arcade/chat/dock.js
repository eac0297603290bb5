// The chat button, the panel and the counts on every page, and what keeps them current.

import { find, setText } from "../dom.js";
import { addOffPagePart, followParts, viewerId } from "../live.js";
import { ConversationView, isPlainChatLink } from "./conversation-view.js";
import { localiseStamps } from "./times.js";
import { showToasts } from "./toasts.js";

const OUTAGE_RETRY_MS = 4000;

const dock = find("#chat-dock", HTMLElement);
const toggle = find("#chat-toggle", HTMLButtonElement);
const panel = find("#chat-panel", HTMLElement);
const unread = find("#chat-unread", HTMLElement);
const page = document.getElementById("chat-page");
const inbox = document.getElementById("inbox");
const code = dock.dataset.room ?? "";
const room = `?${new URLSearchParams({ room: code })}`;
const home = `/chat/${room}`;

const chat = new ConversationView(page ?? panel, { home, onVisit: followChat });
const notifications = document.createElement("div");
let retryTimer = 0;

function isOpen() {
  return Boolean(page) || !panel.hidden;
}

/** A closed panel follows nothing. The count leaves out the conversation that is being read. */
function followChat() {
  const reading = (isOpen() && !document.hidden && chat.reading) || undefined;
  if (viewerId()) {
    unread.dataset.live = JSON.stringify({ type: "UnreadCount", room: code, reading });
    notifications.dataset.live = JSON.stringify({ type: "Notifications" });
  }
  find("#chat-inbox", HTMLElement).hidden = !viewerId();
  followParts();
}

function showNotifications() {
  setText(find("#chat-unseen", HTMLElement), find("b", Element, notifications).textContent ?? "");
  if (!inbox) showToasts([...notifications.querySelectorAll(".chat-toast")]);
}

/** No update announces that the chat service is back, so a panel that is still empty asks again. */
function retryEmptyPanel() {
  if (isOpen() && !chat.address) chat.visit(home, "");
}

/** @param {boolean} opens */
function setPanelOpen(opens) {
  panel.hidden = !opens;
  toggle.setAttribute("aria-expanded", String(opens));
  document.body.classList.toggle("chatting", opens);
  if (!opens) followChat();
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
  document.body.dispatchEvent(new Event("chat:closed"));
}

toggle.addEventListener("click", () => {
  showPanel(Boolean(panel.hidden));
  if (!isOpen()) return;
  if (!chat.resume()) return void chat.visit(chat.address || home);
  followChat();
});
document.body.addEventListener("match:entered", () => {
  setPanelOpen(false);
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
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

addOffPagePart(notifications);
notifications.addEventListener("live:rendered", showNotifications);
document.addEventListener("visibilitychange", followChat);
document.body.addEventListener("live:connected", followChat);
document.body.addEventListener("chat:failed", () => {
  clearTimeout(retryTimer);
  retryTimer = window.setTimeout(retryEmptyPanel, OUTAGE_RETRY_MS * (0.5 + Math.random()));
});
if (inbox) {
  inbox.addEventListener("live:rendered", () => localiseStamps(inbox));
  localiseStamps(inbox);
}
toggle.disabled = false;
followChat();
