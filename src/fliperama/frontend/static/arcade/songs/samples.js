// Plays a few seconds of a song in the list, one song at a time.

const SAMPLE_MS = 15_000;

const audio = new Audio();
/** @type {Element | null} */
let playing = null;
let timer = 0;

function stop() {
  clearTimeout(timer);
  audio.pause();
  playing?.setAttribute("aria-pressed", "false");
  playing = null;
}

audio.volume = 0.6;
audio.onended = audio.onerror = stop;
audio.onplaying = () => {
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
  audio.src = target.dataset.sample;
  audio.play().catch(() => {}); // A failure also fires `error`, and a pause is no failure.
});
