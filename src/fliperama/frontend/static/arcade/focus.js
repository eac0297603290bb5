// Keeps the keyboard's place: in view, and on the page when its control is taken off.

const TELLING = ["id", "href", "hx-post", "formaction", "value"];

/** @type {HTMLElement[]} What had the focus last, and then its ancestors. */
let trail = [];

export function keepFocus() {
  document.addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  document.addEventListener("pointerdown", () => {
    trail = [];
  });
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
  revealTallFields();
}

/** Chromium shows only the line with the caret, and leaves the rest behind the chat's bar. */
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
