// Keeps the keyboard's place when the control that has the focus is taken off the page.

const TELLING = ["id", "href", "hx-post", "formaction", "value"];

/** @type {HTMLElement[]} What had the focus last, and then its ancestors. */
let trail = [];

export function keepFocus() {
  document.addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
    // Chromium shows only the line with the caret, and leaves the rest behind the chat's bar.
    if (trail[0] instanceof HTMLTextAreaElement) trail[0].scrollIntoView({ block: "nearest" });
  });
  document.addEventListener("pointerdown", () => {
    trail = [];
  });
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
}

/** To the control's newer copy or, if there is none, to the part of the page that it was in. */
function restore() {
  const [lost] = trail;
  if (!lost || lost.isConnected || document.activeElement !== document.body) return;
  const part = trail.find((ancestor) => ancestor.isConnected) ?? document.body;
  const twin = [...part.querySelectorAll(lost.tagName)].find((other) => isCopy(other, lost));
  trail = [];
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  if (document.activeElement !== document.body) return;
  if (!part.hasAttribute("tabindex")) part.tabIndex = -1;
  part.focus({ preventScroll: true });
}

/** @type {(one: Element, other: Element) => boolean} */
function isCopy(one, other) {
  const isAlike = TELLING.every((name) => one.getAttribute(name) === other.getAttribute(name));
  return isAlike && one.textContent === other.textContent;
}
