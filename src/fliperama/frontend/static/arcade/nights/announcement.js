// Marks the GM's announcement as new for a moment, in which it shows during a match too.

import { find } from "../dom.js";

const NEW_MS = 10_000;

const part = find("#announcement", HTMLElement);
let timer = 0;

part.addEventListener("live:rendered", () => {
  const announcement = part.firstElementChild;
  announcement?.classList.add("is-new");
  if (announcement) navigator.vibrate?.(200);
  clearTimeout(timer);
  timer = window.setTimeout(() => announcement?.classList.remove("is-new"), NEW_MS);
});
