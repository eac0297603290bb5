// Hides and reloads a page that comes from the back-forward cache. Safari caches pages in spite of
// `no-store`, so after a logout Back would show private pages to the next person.
// Back and Forward also reload a document that has stood for two pages.

import { reloadPage } from "./live.js";

const SHARES_DOCUMENT = "shares its document";

/** Adds a history entry for a page that takes over this document. @param {string} address */
export function pushPage(address) {
  history.replaceState(SHARES_DOCUMENT, "");
  history.pushState(SHARES_DOCUMENT, "", address);
}

addEventListener("popstate", ({ state }) => {
  if (state === SHARES_DOCUMENT) location.reload();
});
addEventListener("pagehide", ({ persisted }) => {
  if (persisted) document.documentElement.hidden = true;
});
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (location.hash) location.reload();
  else reloadPage();
});
