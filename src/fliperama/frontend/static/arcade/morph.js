// Makes a part of the page match a newer copy by changing only what differs, so that focus,
// scrolling and a click that has begun all survive.

const SET_BY_SCRIPTS = ["style", "tabindex"];
const FILLED_BY_SCRIPTS = "time, [data-at], [role=timer]";

/**
 * @param {Element} shown
 * @param {ParentNode} fresh Its nodes may be moved into the page.
 */
export function morphChildren(shown, fresh) {
  const wanted = [...fresh.childNodes];
  const wantedIds = new Set(wanted.map(idOf));
  for (const child of [...shown.children]) {
    if (child.id && !wantedIds.has(child.id)) child.remove();
  }
  const byId = new Map([...shown.children].map((child) => [child.id, child]));
  let next = shown.firstChild;
  for (const node of wanted) {
    const known = idOf(node) ? byId.get(idOf(node)) : undefined;
    while (known && next && next !== known && !idOf(next)) next = removeNode(next);
    const existing = known ?? (idOf(node) || idOf(next) ? null : next);
    if (existing?.nodeName !== node.nodeName) {
      shown.insertBefore(node, next);
      continue;
    }
    if (existing === next) next = existing.nextSibling;
    else shown.insertBefore(existing, next);
    morph(existing, node);
  }
  while (next) next = removeNode(next);
}

/** @type {(shown: ChildNode, fresh: ChildNode) => void} */
export function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !SET_BY_SCRIPTS.includes(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  if (!shown.matches(FILLED_BY_SCRIPTS)) morphChildren(shown, fresh);
}

/** @param {Node | null} node */
function idOf(node) {
  return node instanceof Element ? node.id : "";
}

/** @param {ChildNode} node @returns What followed it. */
function removeNode(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}
