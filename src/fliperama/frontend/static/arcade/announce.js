// Announces changes to screen readers. They miss a live region that arrives with its text, so a
// template marks text with `data-announce`, and one permanent live region reads it out.

import { find } from "./dom.js";

const KEPT_MS = 10_000;

let announced = new Set(markedTexts());

/** @param {string} text */
export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  find("#announcements", HTMLElement).append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}

export function announceChanges() {
  const texts = new Set(markedTexts());
  for (const text of texts) if (text && !announced.has(text)) announce(text);
  announced = texts;
}

/** The text of each `data-announce`: the attribute's value or, if empty, the element's text. */
function markedTexts() {
  return [...document.querySelectorAll("[data-announce]")].map((element) => {
    const text = element.getAttribute("data-announce") || element.textContent;
    return text.replace(/\s+/g, " ").trim();
  });
}
