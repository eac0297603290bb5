// Shows a match in a frame that covers the page.
//
// The page behind keeps its live socket, its chat and full screen from one match to the next. So it
// can lead a phone for a whole night, and the server sets nothing up again between matches.

import { find } from "../dom.js";
import { gettext } from "../i18n.js";

const RETRY_MS = 2000;

export class MatchFrame {
  /** The path of the match that is shown, or "". */
  path = "";
  /** @type {HTMLIFrameElement | null} */
  #frame = null;

  constructor() {
    document.body.addEventListener("chat:closed", () => this.#frame?.focus());
    // After a tap on Rest, the keys go back to the game.
    document.getElementById("strip")?.addEventListener("click", () => this.#frame?.focus());
    document.body.addEventListener("live:MatchRated", ({ type }) => {
      this.#frame?.contentDocument?.body?.dispatchEvent(new Event(type));
    });
  }

  /** A new frame adds no history entry, unlike a new address in the old one. @param {string} path */
  open(path) {
    const frame = document.createElement("iframe");
    Object.assign(frame, { id: "match-frame", title: gettext("Your match") });
    Object.assign(frame, { allow: "autoplay; fullscreen; gamepad", src: `${path}?framed` });
    frame.addEventListener("load", () => this.#loaded(frame));
    frame.addEventListener("match:failed", () => this.#retry(frame));
    frame.addEventListener("match:left", () => this.close());
    this.#frame?.remove();
    [this.#frame, this.path] = [frame, path];
    find("main", HTMLElement).prepend(frame);
    document.body.classList.add("playing");
    document.body.dispatchEvent(new Event("match:entered"));
  }

  close() {
    if (!this.#frame) return;
    const hadFocus = document.activeElement === this.#frame;
    this.#frame.remove();
    [this.#frame, this.path] = [null, ""];
    document.body.classList.remove("playing");
    scrollTo(0, 0);
    if (hadFocus) find("main", HTMLElement).focus({ preventScroll: true });
  }

  /** Anything but a match or its result is an error page, the arcade's or the browser's. */
  #loaded(/** @type {HTMLIFrameElement} */ frame) {
    const page = frame.contentDocument;
    if (!page?.body.classList.contains("framed")) return this.#retry(frame);
    const lacksScripts =
      page.getElementById("match-config") && !("hasScripts" in page.body.dataset);
    if (lacksScripts) return this.#retry(frame);
    page.addEventListener("click", (event) => {
      if (!(/** @type {Element} */ (event.target).closest?.("[data-leaves-frame]"))) return;
      event.preventDefault();
      this.close();
    });
    frame.focus();
  }

  #retry(/** @type {HTMLIFrameElement} */ frame) {
    setTimeout(() => this.#frame === frame && this.open(this.path), RETRY_MS);
  }
}
