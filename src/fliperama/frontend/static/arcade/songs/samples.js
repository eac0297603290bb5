// Plays a few seconds of a song in the list, one song at a time.

import { setText } from "../dom.js";
import { gettext } from "../i18n.js";
import { fallbackOf, fetchWhenReady } from "../load-audio.js";

const SAMPLE_MS = 15_000;

const audio = new Audio();
/** @type {Element | null} */
let playing = null;
let timer = 0;
let waiting = new AbortController();

/** Shows a message in the row of the song that is playing. @param {string} text */
function showStatus(text) {
  const status = playing?.parentElement?.querySelector("[role=status]");
  if (status instanceof HTMLElement) setText(status, text);
}

function stop() {
  clearTimeout(timer);
  waiting.abort();
  audio.pause();
  showStatus("");
  playing?.setAttribute("aria-pressed", "false");
  playing = null;
}

/** @param {string} address */
function play(address) {
  audio.src = address;
  audio.play().catch(() => {}); // A failure also fires `error`, and a pause is no failure.
}

/** Safari lets this element play again without a new tap, since a tap has started it before. */
async function playFallback() {
  const url = fallbackOf(new URL(audio.src));
  if (!playing || url.href === audio.src || audio.error?.code === MediaError.MEDIA_ERR_NETWORK) {
    return stop();
  }
  waiting = new AbortController();
  const { signal } = waiting;
  showStatus(gettext("Loading the song…"));
  const response = await fetchWhenReady(url, { method: "HEAD", signal }).catch(() => null);
  if (signal.aborted) return;
  if (response?.ok) play(url.href);
  else stop();
}

audio.volume = 0.6;
audio.onended = stop;
audio.onerror = playFallback;
audio.onplaying = () => {
  showStatus("");
  clearTimeout(timer);
  timer = window.setTimeout(stop, SAMPLE_MS);
};
document.addEventListener("htmx:beforeSwap", ({ target }) => {
  if (target instanceof Element && target.contains(playing)) stop();
});
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.sample)) return;
  const isOther = target !== playing;
  stop();
  if (!isOther) return;
  playing = target;
  target.setAttribute("aria-pressed", "true");
  play(target.dataset.sample);
});
