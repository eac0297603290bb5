// A guest in a real browser. It runs before the scripts of each page and each frame, and presses
// the real buttons.

/** @import { Skills } from "./load/habits.js" */

import { DELAYS, Dice, Hands } from "./load/habits.js";
import { CHAT_LINE, pairIn, Sightings } from "./load/sightings.js";

/** From `phones.py`. @type {{ phone: { seed: number, chats: boolean, skills: Skills } }} */
const { phone } = /** @type {any} */ (window);
const dice = new Dice(phone.seed);
// Every document has the same seed, so each skips ahead to rolls of its own.
for (let roll = Date.now() % 1000; roll > 0; roll--) dice.between([0, 1]);
/** @type {Map<string, [line: string, at: number]>} */ const ownLines = new Map();
/** @type {WeakSet<Element>} */ let clicked = new WeakSet();
/** The selectors whose click is on its way. @type {Set<string>} */
const awaited = new Set();
/** @type {Sightings | undefined} */ let sightings;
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
  note("join", "");
  document.getElementById("display-name")?.setAttribute("value", `João Phone ${phone.seed}`);
}

function act() {
  if (!isPlaying && document.getElementById("match-config")) play();
  clickWhenShown(".result [data-leaves-frame]", DELAYS.leaveResult);
  clickWhenShown(location.pathname.startsWith("/r/") ? "#watch" : "#join", DELAYS.join, typeName);
  // A match's frame hides the page behind it.
  clickWhenShown("body:not(.playing) #ready", DELAYS.ready, () => {
    note("ready", pairIn(document.getElementById("call")?.innerHTML ?? ""));
  });
  clickWhenShown("#come-back", DELAYS.join);
  if (!phone.chats || !document.getElementById("chat-dock") || document.getElementById("join")) {
    return;
  }
  clickWhenShown("#chat-toggle:enabled[aria-expanded=false]", DELAYS.tap);
  clickWhenShown("#chat-tab-everyone[aria-selected=false]", DELAYS.tap);
  if (!/^\/[tn]\//.test(location.pathname)) return;
  const send = "#chat-panel:not([hidden]) #chat-form[action*=everyone] button.primary";
  clickWhenShown(send, DELAYS.tap, typeLine);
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
  const config = JSON.parse(document.getElementById("match-config")?.textContent ?? "");
  const [{ MatchClient }, game] = await Promise.all([
    import("#arcade/match/client.js"),
    import(config.module),
  ]);
  const hands = new Hands(game.default.rules, config.seats[0], dice, phone.skills);
  const { step } = MatchClient.prototype;
  MatchClient.prototype.step = function (nowMs) {
    const frame = step.call(this, nowMs, (state) => hands.steer(state));
    if (frame) sightings?.lookAtCourt(game.default.rules.ranks(frame.confirmed)?.[config.seats[0]]);
    return frame;
  };
}

document.addEventListener("readystatechange", () => {
  if (document.readyState !== "interactive") return;
  sightings = new Sightings(document.body.innerHTML, note);
  new MutationObserver((changes) => {
    const parts = changes.map(({ target }) => {
      const element = target instanceof Element ? target : target.parentElement;
      return element?.closest("#chat-panel, #result, main#content");
    });
    for (const part of new Set(parts)) if (part) sightings?.look(part.innerHTML);
  }).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["class"],
  });
  const panel = document.getElementById("chat-panel");
  const toggles = new MutationObserver(() => sightings?.panelToggled(!panel?.hidden));
  if (panel) toggles.observe(panel, { attributeFilter: ["hidden"] });
});
document.addEventListener("DOMContentLoaded", () => {
  // Entering a match closes the chat panel, which is then opened again.
  document.body.addEventListener("match:entered", () => {
    clicked = new WeakSet();
  });
  setInterval(act, 100);
});
