// What would be hard to read on a big screen, as lines of text. A test evaluates this in each frame.

/** @param {number} minPx */
function illegible(minPx) {
  const faults = [];
  /** @type {[string, DOMRect, Element][]} */
  const placed = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement: element, textContent } = texts.currentNode;
    const text = textContent?.trim().slice(0, 30);
    if (!text || !element?.checkVisibility() || element.closest(".unseen")) continue;
    const { fontSize } = getComputedStyle(element);
    if (Number.parseFloat(fontSize) < minPx) faults.push(`small: ${text}`);
    const box = element.getBoundingClientRect();
    const list = element.closest("[data-pages], #leaders")?.getBoundingClientRect();
    if (list && (box.left >= list.right || box.right <= list.left)) continue; // On another page.
    const panel = element.closest(".box")?.getBoundingClientRect();
    const bounds = [list, panel, new DOMRect(0, 0, innerWidth, innerHeight)];
    const { textOverflow, webkitLineClamp } = getComputedStyle(element.parentElement ?? element);
    if (textOverflow === "ellipsis" || webkitLineClamp !== "none") continue; // It is shortened.
    if (bounds.some((outer) => outer && !contains(outer, box))) faults.push(`cut off: ${text}`);
    const isSpilling = element.scrollWidth > element.clientWidth + 1;
    if (isSpilling && getComputedStyle(element).overflow === "visible")
      faults.push(`wide: ${text}`);
    placed.push([text, box, element]);
  }
  const panels = [...document.querySelectorAll(".box, #stage, #announcement")];
  for (const panel of panels) placed.push([panel.id, panel.getBoundingClientRect(), panel]);
  for (const [index, [text, box, element]] of placed.entries()) {
    for (const [otherText, otherBox, other] of placed.slice(0, index)) {
      if (element.contains(other) || other.contains(element)) continue;
      if (overlaps(box, otherBox)) faults.push(`overlap: ${text} and ${otherText}`);
    }
  }
  return faults;
}

/** @type {(outer: DOMRect, inner: DOMRect) => boolean} */
function contains(outer, inner) {
  const beyond = [outer.left - inner.left, inner.right - outer.right];
  return Math.max(...beyond, outer.top - inner.top, inner.bottom - outer.bottom) < 2;
}

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
function overlaps(a, b) {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  return across > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
}

Object.assign(window, { illegible });
