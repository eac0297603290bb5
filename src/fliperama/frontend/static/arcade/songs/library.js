// The song list: keeps the search in the URL so that Back returns to it, and handles "select all".

import { find } from "../dom.js";
import "./samples.js";

const search = find(".song-search", HTMLFormElement);

search.addEventListener("htmx:afterRequest", (event) => {
  const { xhr, successful } = /** @type {CustomEvent} */ (event).detail;
  if (successful) history.replaceState(null, "", xhr.responseURL);
});
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.id === "all-songs")) return;
  for (const box of document.querySelectorAll("[name=songs]")) {
    if (box instanceof HTMLInputElement) box.checked = target.checked;
  }
});
