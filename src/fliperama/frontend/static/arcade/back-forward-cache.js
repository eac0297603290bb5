// Hides and reloads a page that comes from the back-forward cache. Safari caches pages in spite of
// `no-store`, so after a logout Back would show private pages to the next person.

import { reloadPage } from "./live.js";

addEventListener("pagehide", ({ persisted }) => {
  if (persisted) document.documentElement.hidden = true;
});
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (location.hash) location.reload();
  else reloadPage();
});
