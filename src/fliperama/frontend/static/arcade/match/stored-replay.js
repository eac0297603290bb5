// Fetches a match's replay for its result screen. It is stored a moment after the match's end.

/** @import { Replay } from "./replay-player.js" */

const RETRY_MS = 500;
const TRIES = 20;

/**
 * Returns null if it does not come, or if the element has left the page.
 * @param {HTMLElement} element Its `data-replay` is the replay's address.
 * @returns {Promise<Replay | null>}
 */
export async function fetchReplay(element) {
  for (let tried = 0; tried < TRIES && element.isConnected; tried++) {
    const response = await fetch(element.dataset.replay ?? "").catch(() => null);
    if (response?.ok) return response.json();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  return null;
}
