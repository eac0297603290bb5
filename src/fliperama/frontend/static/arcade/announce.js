// Tells a screen reader what has changed. It misses a live region that arrives with its text, so
// a part of a page marks its news with `data-news`, and one region that is always there says it.

import { find } from "./dom.js";

const KEPT_MS = 10_000;

let known = new Set(current());

/** @param {string} text */
export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  find("#news", HTMLElement).append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}

export function announceChanges() {
  const texts = new Set(current());
  for (const text of texts) if (text && !known.has(text)) announce(text);
  known = texts;
}

/** The attribute's value or, if it has none, the element's text. */
function current() {
  return [...document.querySelectorAll("[data-news]")].map((element) => {
    const text = element.getAttribute("data-news") || element.textContent;
    return text.replace(/\s+/g, " ").trim();
  });
}
