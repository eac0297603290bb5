// Shows the best live match in a frame until it has ended, and then the best at that time.
//
// `#marquee` has the best few ids in `data-matches`, and the start of every live match's id in
// `data-running`.

/** @import { Speaker } from "../audio.js" */

import { find } from "../dom.js";

const RESULT_MS = 6500;
const RETRY_MS = 2000;
const SHORT_ID_LENGTH = 8;

export class Stage {
  #element;
  #speaker;
  #matchId = "";
  #resultTimer = 0;
  /** @type {HTMLIFrameElement | null} */
  #frame = null;

  /** @param {HTMLElement} element @param {Speaker} speaker */
  constructor(element, speaker) {
    this.#element = element;
    this.#speaker = speaker;
    // The frame takes no input, so it is told of the gesture that lets its sound start.
    for (const gesture of ["keydown", "pointerup"]) {
      addEventListener(gesture, () => {
        this.#frame?.contentDocument?.defaultView?.dispatchEvent(new Event("pointerup"));
      });
    }
  }

  update() {
    if (!this.#matchId) this.#showBest();
    if (!this.#matchId) return;
    this.#passSettingsOn();
    const isRunning = listed("running").includes(this.#matchId.slice(0, SHORT_ID_LENGTH));
    if (!isRunning) this.#resultTimer ||= window.setTimeout(() => this.#showBest(), RESULT_MS);
  }

  #showBest() {
    const [best] = listed("matches");
    this.#resultTimer = 0;
    if (best !== this.#matchId) this.#show(best);
  }

  /** @param {string} matchId Empty to show none. */
  #show(matchId) {
    this.#matchId = matchId;
    this.#frame = matchId ? this.#newFrame() : null;
    this.#element.replaceChildren(...(this.#frame ? [this.#frame] : []));
    this.#element.hidden = !matchId;
  }

  #newFrame() {
    const frame = document.createElement("iframe");
    Object.assign(frame, { title: this.#element.dataset.title, allow: "autoplay", inert: true });
    frame.src = `/m/${this.#matchId}/?projector=1`;
    frame.onload = () => {
      if (frame.contentDocument?.body.classList.contains("projected")) {
        return this.#passSettingsOn();
      }
      frame.hidden = true; // It has an error page, the arcade's or the browser's.
      setTimeout(() => this.#frame === frame && this.#show(this.#matchId), RETRY_MS);
    };
    return frame;
  }

  /** The match's text has the size of the screen's, and its sound obeys the screen's button. */
  #passSettingsOn() {
    const page = this.#frame?.contentDocument;
    const { fontSize } = getComputedStyle(document.documentElement);
    page?.documentElement?.style.setProperty("font-size", fontSize);
    const mute = page?.getElementById("mute");
    if (mute?.getAttribute("aria-pressed") !== String(this.#speaker.muted)) mute?.click();
  }
}

/** @param {"matches" | "running"} name */
function listed(name) {
  return (find("#marquee", HTMLElement).dataset[name] ?? "").split(" ");
}
