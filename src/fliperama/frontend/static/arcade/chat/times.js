// Shows the times of messages and notifications on the viewer's own clock.

import { setText } from "../dom.js";

const { lang } = document.documentElement;
const today = new Intl.DateTimeFormat(lang, { timeStyle: "short" });
const earlier = new Intl.DateTimeFormat(lang, { dateStyle: "short" });
const inFull = new Intl.DateTimeFormat(lang, { dateStyle: "medium", timeStyle: "short" });

/** @param {ParentNode} list */
export function localiseStamps(list) {
  for (const stamp of list.querySelectorAll("[data-at]:not([title])")) {
    const at = new Date(stamp.getAttribute("data-at") ?? "");
    const isToday = at.toDateString() === new Date().toDateString();
    setText(stamp, (isToday ? today : earlier).format(at));
    stamp.setAttribute("title", inFull.format(at));
  }
}
