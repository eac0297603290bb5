// Connects the mute button of `_mute.html` to a speaker.

/** @import { Speaker } from "../audio.js" */

import { find } from "../dom.js";

/** @param {Speaker} speaker */
export function bindMute(speaker) {
  const button = find("#mute", HTMLButtonElement);
  const show = () => button.setAttribute("aria-pressed", String(speaker.muted));
  button.onclick = () => {
    speaker.muted = !speaker.muted;
    show();
  };
  show();
  return button;
}
