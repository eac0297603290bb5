// Applies to a live part the patches that `web/live/patches.py` makes.

import { find } from "./dom.js";
import { morph, morphChildren } from "./morph.js";

/** @typedef {[id: string, how: "morph" | "remove" | InsertPosition, html: string]} RowEdit */

/**
 * Throws if the part lacks a row that the patch names.
 * @type {(part: Element, patch: string | RowEdit[]) => void}
 */
export function applyPatch(part, patch) {
  const row = (/** @type {string} */ id) => find(`#${CSS.escape(id)}`, Element, part);
  if (typeof patch === "string") {
    const fresh = parse(patch);
    for (const stub of fresh.querySelectorAll("[data-same]")) {
      stub.replaceWith(row(stub.id).cloneNode(true));
    }
    return morphChildren(part, fresh);
  }
  for (const [id, how, html] of patch) {
    if (how === "remove") row(id).remove();
    else if (how === "morph") morph(row(id), find("*", Element, parse(html)));
    else row(id).insertAdjacentElement(how, find("*", Element, parse(html)));
  }
}

/** @param {string} html */
function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}
