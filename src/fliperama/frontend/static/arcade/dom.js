// Small DOM helpers for the platform's scripts and the games'.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * Sets the text only if it differs, so it is cheap on every frame and screen readers do not repeat
 * it.
 * @param {Element} element
 * @param {string | number} text
 */
export function setText(element, text) {
  const [only, wanted] = [element.firstChild, String(text)];
  if (element.textContent === wanted) return;
  // Changing a text node is far cheaper than replacing it.
  if (wanted && only instanceof Text && !only.nextSibling) only.data = wanted;
  else element.textContent = wanted;
}

/** @type {(path: string, ticket: string) => string} */
export function socketUrl(path, ticket) {
  return `${location.origin.replace("http", "ws")}${path}?ticket=${encodeURIComponent(ticket)}`;
}

/**
 * Whether the key goes to a text field, in which case games and shortcuts must ignore it.
 * @param {KeyboardEvent} event
 */
export function isTyping({ target }) {
  return (
    target instanceof Element &&
    target.matches("textarea, input:not([type=range], [type=checkbox])")
  );
}

/** Formats a duration as `m:ss`. @param {number} ms */
export function minutes(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Calls `tap` as the button goes down, for tapping to a beat. A screen reader may send only the
 * click, so that counts too.
 * @type {(button: HTMLElement, tap: (pageMs: number) => void) => void}
 */
export function onTap(button, tap) {
  let isDown = false;
  /** @param {Event} event */
  const press = (event) => {
    isDown = true;
    tap(event.timeStamp);
  };
  button.onpointerdown = (event) => {
    event.preventDefault();
    button.focus();
    press(event);
  };
  button.onkeydown = (event) => {
    if (event.repeat && event.code === "Enter") event.preventDefault(); // It would click again.
    if (!event.repeat && ["Space", "Enter"].includes(event.code)) press(event);
  };
  button.onclick = (event) => {
    if (!isDown) tap(event.timeStamp);
    isDown = false;
  };
}
