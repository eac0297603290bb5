// What the arcade's own scripts do on a page: the live socket, what it makes the page fetch, and
// the buttons. Only this file knows that protocol. It tells the rest with `page.show(id, html)`.
// Each function names the script that it stands for. `traffic.py` checks it against Chromium.

/** @import { Page, Tab } from "./tab.js" */

import { EventEmitter } from "node:events";
import { contentOf, tagById, tagsWith } from "./html.js";
import { playMatch } from "./match.js";
import { reportError } from "./tally.js";

const HTMX = { "HX-Request": "true" };

/**
 * @typedef {object} Scripts
 * @property {(id: string) => Promise<unknown>} press Presses the button with this id.
 * @property {(path?: string) => Promise<void>} openChat Opens the panel, or one of its tabs.
 * @property {(text: string) => Promise<boolean>} say Sends a line from the open panel.
 */

/** @type {(page: Page) => Scripts} */
export function runScripts(page) {
  const { html } = page;
  const events = new EventEmitter();
  const follow = liveSocket(page, events);
  page.watch((part) => {
    for (const tag of tagsWith(part, " data-live=")) follow(tag["data-live"]);
    for (const tag of tagsWith(part, " hx-trigger=")) htmxElement(page, events, tag);
  });
  if (page.tag("live")) refreshTournament(page, events);
  if (html.includes("/tournaments/call.js")) leadToMatch(page);
  if (page.tag("stage")) projectMatches(page);
  if (page.tag("match-config")) playMatch(page).then(() => events.emit("ended"));
  for (const demo of tagsWith(html, " data-replay=")) {
    page.files.loadWithImports([demo["data-module"]]);
    page.fetch({ path: demo["data-replay"], skipsText: true });
  }
  return { press: (id) => press(page, events, id), ...chatDock(page, events) };
}

/**
 * `live.js`. Returns `follow`.
 * @type {(page: Page, events: EventEmitter) => (ticket: string) => void}
 */
function liveSocket(page, events) {
  /** @type {string[]} */ const tickets = [];
  /** @type {NodeJS.Timeout | undefined} */ let subscribed;
  let send = (/** @type {string} */ _text) => {};
  let waitMs = 250;

  /** @param {string} text */
  function heard(text) {
    const { type } = JSON.parse(text);
    waitMs = 250;
    if (type !== "Subscribed") return void events.emit(`live:${type}`);
    clearTimeout(subscribed);
    subscribed = setTimeout(() => events.emit("live:Subscribed"), 30);
  }

  function connect() {
    const path = `/live?ticket=${encodeURIComponent(tickets[0])}`;
    const opened = page.tab.browser.openLiveSocket(page, path, heard);
    send = opened.send;
    opened.socket.on("open", () => tickets.slice(1).forEach(opened.send));
    opened.socket.on("close", (code) => {
      if (page.isClosed) return;
      reportError(`A live socket was lost: ${code}`);
      waitMs = Math.min(2 * waitMs, 5000);
      page.sleep(waitMs).then(connect);
    });
  }

  return (ticket) => {
    if (tickets.includes(ticket)) return;
    if (tickets.push(ticket) === 1) connect();
    else send(ticket);
  };
}

/**
 * `chat/throttle.js`.
 * @type {(page: Page, refresh: () => Promise<unknown>) =>
 *   (gapMs: (tookMs: number) => number, spreadMs?: number) => void}
 */
function throttled(page, refresh) {
  let [lastAt, tookMs, dueAt, isBusy] = [-Infinity, 0, Infinity, false];
  /** @type {NodeJS.Timeout | undefined} */ let timer;

  function schedule() {
    clearTimeout(timer);
    if (!isBusy && dueAt < Infinity) timer = setTimeout(run, dueAt - performance.now());
  }

  async function run() {
    if (page.isClosed) return;
    [isBusy, dueAt, lastAt] = [true, Infinity, performance.now()];
    await refresh();
    [isBusy, tookMs] = [false, performance.now() - lastAt];
    schedule();
  }

  return (gapMs, spreadMs = 0) => {
    const earliest = Math.max(performance.now(), lastAt + gapMs(tookMs));
    if (dueAt <= earliest + spreadMs) return;
    dueAt = earliest + Math.random() * spreadMs;
    schedule();
  };
}

/**
 * htmx's `hx-get`.
 * @type {(page: Page, events: EventEmitter, tag: Record<string, string>) => void}
 */
function htmxElement(page, events, { id, "hx-get": path, "hx-trigger": triggers }) {
  const ask = throttled(page, async () => {
    const { ok, headers, text } = await page.fetch({ path, headers: HTMX });
    if (headers["hx-redirect"]) page.tab.go(String(headers["hx-redirect"]));
    else if (ok && id) page.show(id, text);
  });
  for (const [name] of triggers.split(",").map((trigger) => trigger.trim().split(" "))) {
    if (name === "load") ask(() => 0);
    else events.on(name, () => ask(() => 0));
  }
}

/** `tournaments/refresh.js`. @type {(page: Page, events: EventEmitter) => void} */
function refreshTournament(page, events) {
  const path = page.tag("live")?.["data-source"] ?? "";
  let isCalled = Boolean(page.tag("call"));
  const ask = throttled(page, async () => {
    const { ok, text } = await page.fetch({ path, headers: HTMX });
    if (!ok) return ask(() => 3000, 1000);
    isCalled = text.includes(' id="call"');
    page.show("live", text);
  });
  for (const update of ["TournamentChanged", "TournamentsChanged", "Subscribed"]) {
    events.on(`live:${update}`, () => {
      if (isCalled) ask(() => 300);
      else ask((tookMs) => Math.max(1500, 5 * tookMs), 1000);
    });
  }
  events.on("acted", () => ask(() => 0));
}

/** `tournaments/call.js`. @param {Page} page */
function leadToMatch(page) {
  let known = page.path.endsWith("?ready") ? "" : page.tag("call")?.["data-match"];
  page.watch((html) => {
    const match = tagById(html, "call")?.["data-match"];
    if (!match || match === known) return;
    known = match;
    page.tab.go(match);
  });
}

/** `tournaments/projector.js`. @param {Page} page */
function projectMatches(page) {
  const liveMatches = () => (page.tag("marquee")?.["data-matches"] ?? "").split(" ");
  /** @type {Tab | undefined} */ let frame;
  let [showing, isLingering] = ["", false];

  function showNext() {
    [[showing], isLingering] = [liveMatches(), false];
    frame?.close();
    frame = showing ? page.tab.openAnother("projected match") : undefined;
    frame?.go(`/m/${showing}/?projector=1`);
  }

  page.onClose(() => frame?.close());
  page.watch(() => {
    if (!showing) showNext();
    if (!showing || isLingering || liveMatches().includes(showing)) return;
    isLingering = true;
    page.sleep(4000).then(showNext);
  });
}

/**
 * Forms, `hx-post` and `tournaments/buttons.js`.
 * @type {(page: Page, events: EventEmitter, id: string) => Promise<unknown>}
 */
async function press(page, events, id) {
  const button = page.tag(id) ?? {};
  if (!("data-stays" in button || "hx-post" in button)) {
    return page.tab.go(button.formaction, csrfField(page));
  }
  const { headers } = await post(page, button["hx-post"] ?? button.formaction);
  const next = "hx-post" in button && headers["hx-redirect"];
  return next ? page.tab.go(String(next)) : events.emit("acted");
}

/**
 * `chat/dock.js` and its panel.
 * @type {(page: Page, events: EventEmitter) => Omit<Scripts, "press">}
 */
function chatDock(page, events) {
  const dock = page.tag("chat-dock");
  const room = `?room=${dock?.["data-room"]}`;
  let hasActor = /<body[^>]* data-live=/.test(page.html);
  let [address, unread, hasFetchedCount] = ["", "", false];

  /** @param {string} path */
  async function load(path, isVisit = false) {
    const before = address;
    const { ok, text } = await page.fetch({ path, headers: HTMX }, 15_000);
    if (!ok) return ask(() => 4000);
    if (!isVisit && address !== before) return;
    const status = tagById(text, "chat-status") ?? {};
    [hasActor, unread] = ["data-known" in status, status["data-unread"]];
    address = tagById(text, "chat")?.["data-address"] ?? "";
    if (address) page.show("chat-panel", text);
    else page.show("chat-toasts", contentOf(text, "chat-status"));
  }

  const ask = throttled(page, async () => {
    if (address || hasActor) await load(address || `/chat/status/${room}`);
  });
  if (dock) {
    for (const update of ["ChatChanged", "InboxChanged", "Subscribed"]) {
      events.on(`live:${update}`, () => ask(() => 300));
    }
    events.on("live:RoomChanged", () => ask(() => 1000));
    events.on("live:EveryoneChatChanged", () => {
      if (address.startsWith("/chat/everyone/")) ask((tookMs) => Math.max(1000, 20 * tookMs), 500);
      else if (!unread.includes("+")) {
        ask(() => (hasFetchedCount ? 20_000 : 0), 4000);
        hasFetchedCount = true;
      }
    });
    ask(() => 0);
  }
  return {
    openChat: (path = `/chat/${room}`) => load(path, true),
    async say(text) {
      const { ok } = await post(page, page.tag("chat-form")?.action ?? "", { reply_to: "", text });
      if (ok) ask(() => 0);
      return ok;
    },
  };
}

/** Posts a `FormData`, as the scripts do. @param {Page} page @param {string} path */
function post(page, path, fields = {}) {
  const parts = Object.entries({ ...csrfField(page), ...fields }).map(
    ([name, value]) =>
      `--part\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`,
  );
  const body = {
    type: "multipart/form-data; boundary=part",
    text: `${parts.join("")}--part--\r\n`,
  };
  return page.fetch({ path, body, headers: HTMX, keepsRedirect: true });
}

/** @param {Page} page */
function csrfField(page) {
  const token = /name="csrfmiddlewaretoken" value="(\w+)"/.exec(page.html)?.[1] ?? "";
  return { csrfmiddlewaretoken: token };
}
