// A guest in a real browser. It runs before each page's own scripts, and presses the real buttons.

import { DELAYS, Dice, Hands } from "./load/habits.js";
import { CHAT_LINE, pairIn, Sightings } from "./load/sightings.js";

/** From `phones.py`. @type {{ phone: { seed: number, chats: boolean } }} */
const { phone } = /** @type {any} */ (window);
const dice = new Dice(phone.seed + 7 * history.length);
/** @type {Map<string, [line: string, at: number]>} */ const ownLines = new Map();
/** @type {WeakSet<Element>} */ let clicked = new WeakSet();
/** The selectors whose click is on its way. @type {Set<string>} */
const awaited = new Set();
let isPlaying = false;

/** @type {(kind: string, subject: string, at?: number) => void} */
function note(kind, subject, at = Date.now()) {
  Reflect.get(window, "report")(JSON.stringify([kind, subject, at]));
  // Leaving the page may cancel a line, so it counts only once it is known to have been stored.
  const own = kind === "line" && ownLines.get(subject);
  if (own) note("said", ...own);
}

/** @param {number[]} delay */
const pause = (delay) => new Promise((resolve) => setTimeout(resolve, dice.between(delay)));

/** @type {(selector: string, delay: number[], before?: () => void) => Promise<void>} */
async function clickWhenShown(selector, delay, before) {
  const shown = document.querySelector(selector);
  if (!shown || clicked.has(shown) || awaited.has(selector)) return;
  awaited.add(selector);
  await pause(delay);
  awaited.delete(selector);
  const element = document.querySelector(selector); // An update may have replaced it meanwhile.
  if (!(element instanceof HTMLElement)) return;
  clicked.add(element);
  before?.();
  element.click();
}

function typeName() {
  document.getElementById("display-name")?.setAttribute("value", `João Phone ${phone.seed}`);
}

function act() {
  if (!isPlaying && document.getElementById("match-config")) play();
  clickWhenShown(location.pathname.startsWith("/r/") ? "#watch" : "#join", DELAYS.join, typeName);
  clickWhenShown("#ready", DELAYS.ready, () => {
    note("ready", pairIn(document.getElementById("call")?.innerHTML ?? ""));
  });
  clickWhenShown(".result a.primary", DELAYS.leaveResult);
  if (!phone.chats || !document.getElementById("chat-dock") || document.getElementById("join")) {
    return;
  }
  clickWhenShown("#chat-toggle:enabled[aria-expanded=false]", DELAYS.tap);
  clickWhenShown("#chat-tab-everyone[aria-selected=false]", DELAYS.tap);
  if (!location.pathname.startsWith("/t/")) return;
  clickWhenShown("#chat-form[action*=everyone] button.primary", DELAYS.tap, typeLine);
}

function typeLine() {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("chat-text"));
  const at = Date.now();
  input.value = CHAT_LINE + at;
  ownLines.set(String(at), [`${at} ${input.form?.getAttribute("action")}`, at]);
}

/** Puts the simulated guests' hands on the page's own match client. */
async function play() {
  isPlaying = true;
  clicked = new WeakSet(); // Entering a match closes the chat panel, which is then opened again.
  const config = JSON.parse(document.getElementById("match-config")?.textContent ?? "");
  const [{ MatchClient }, game] = await Promise.all([
    import("#arcade/match/client.js"),
    import(config.module),
  ]);
  const hands = new Hands(game.default.rules, config.seats[0], dice);
  const { step } = MatchClient.prototype;
  MatchClient.prototype.step = function (nowMs) {
    return step.call(this, nowMs, (state) => hands.steer(state));
  };
}

document.addEventListener("readystatechange", () => {
  if (document.readyState !== "interactive") return;
  const sightings = new Sightings(document.body.innerHTML, note);
  new MutationObserver((changes) => {
    const parts = changes.map(({ target }) => {
      const element = target instanceof Element ? target : target.parentElement;
      return element?.closest("#chat-panel, main#content");
    });
    for (const part of new Set(parts)) if (part) sightings.look(part.innerHTML);
  }).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["class"],
  });
  const panel = document.getElementById("chat-panel");
  const toggles = new MutationObserver(() => sightings.panelToggled(!panel?.hidden));
  if (panel) toggles.observe(panel, { attributeFilter: ["hidden"] });
});
document.addEventListener("DOMContentLoaded", () => {
  if (!performance.getEntriesByType("navigation")[0].name.endsWith("?ready")) {
    clickWhenShown("#to-match", DELAYS.tap);
  }
  setInterval(act, 100);
});
