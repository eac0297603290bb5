// Brings a list up to date by touching only what has changed, so that focus, selection and an
// open menu survive, and a screen reader announces only the new lines.

const { lang } = document.documentElement;
const today = new Intl.DateTimeFormat(lang, { timeStyle: "short" });
const earlier = new Intl.DateTimeFormat(lang, { dateStyle: "short" });
const inFull = new Intl.DateTimeFormat(lang, { dateStyle: "medium", timeStyle: "short" });

/** @type {WeakMap<Element, string>} Each item's HTML as the server sent it. */
const sources = new WeakMap();

/** @param {Element} list A list that has just come from the server. */
export function initList(list) {
  for (const item of list.children) prepare(item);
}

/**
 * @param {Element} list
 * @param {ParentNode} fresh The list's new content. Every child must have an id.
 * @param {boolean} [trustsIds] Keep any item whose id is unchanged, without comparing HTML.
 */
export function patchList(list, fresh, trustsIds = false) {
  const focused = list.contains(document.activeElement) ? document.activeElement?.id : "";
  const shown = new Map([...list.children].map((item) => [item.id, item]));
  const wanted = [...fresh.children].map((item) => {
    const old = shown.get(item.id);
    return old && (trustsIds || sources.get(old) === item.outerHTML) ? old : prepare(item);
  });
  for (const item of shown.values()) if (!wanted.includes(item)) item.remove();
  wanted.forEach((item, place) => {
    if (list.children[place] !== item) list.insertBefore(item, list.children[place] ?? null);
  });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {Element} item */
function prepare(item) {
  sources.set(item, item.outerHTML);
  for (const stamp of item.querySelectorAll("[data-at]")) {
    const at = new Date(stamp.getAttribute("data-at") ?? "");
    const isToday = at.toDateString() === new Date().toDateString();
    stamp.textContent = (isToday ? today : earlier).format(at);
    stamp.setAttribute("title", inFull.format(at));
  }
  return item;
}
