// Keeps the keyboard focus visible, and restores it when the focused element is replaced.

const IDENTIFYING_ATTRIBUTES = ["id", "href", "hx-post", "formaction", "value"];

/** @type {HTMLElement[]} The last focused element, then its ancestors. */
let focusPath = [];

export function keepFocus() {
  document.addEventListener("focusin", (event) => {
    focusPath = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  document.addEventListener("pointerdown", () => {
    focusPath = [];
  });
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
  revealTallFields();
}

/**
 * Scrolls a focused textarea into view. Chromium shows only the caret's line, and leaves the rest
 * behind the chat bar.
 */
function revealTallFields() {
  /** @type {EventTarget | null} A click, or a return to the window, must not move the page. */
  let known = null;
  document.addEventListener("pointerdown", ({ target }) => {
    known = target;
  });
  document.addEventListener("focusin", ({ target }) => {
    const isNew = target !== known;
    known = target;
    if (isNew && target instanceof HTMLTextAreaElement) target.scrollIntoView({ block: "nearest" });
  });
}

/**
 * Moves lost focus to the element's replacement or, failing that, to its nearest remaining
 * ancestor.
 */
function restore() {
  const [lost] = focusPath;
  if (!lost || lost.isConnected || document.activeElement !== document.body) return;
  // An element with `display: contents`, as most live parts are, cannot take the focus.
  const part = focusPath.find((ancestor) => ancestor.getClientRects().length > 0) ?? document.body;
  const replacement = [...part.querySelectorAll(lost.tagName)].find((other) => isCopy(other, lost));
  focusPath = [];
  if (replacement instanceof HTMLElement) replacement.focus({ preventScroll: true });
  if (document.activeElement !== document.body) return;
  if (!part.hasAttribute("tabindex")) part.tabIndex = -1;
  part.focus({ preventScroll: true });
}

/** @type {(one: Element, other: Element) => boolean} */
function isCopy(one, other) {
  const isAlike = IDENTIFYING_ATTRIBUTES.every(
    (name) => one.getAttribute(name) === other.getAttribute(name),
  );
  return isAlike && one.textContent === other.textContent;
}
