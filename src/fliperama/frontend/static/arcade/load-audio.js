// Fetches and decodes a song, and tells failures that are final from those worth another try.
// Safari decodes Ogg only from 18.4, so the server offers an MP3 copy of each Ogg song.

const POLL_MS = 500;
const BEING_MADE = 202;
const NOT_MADE = 422;

/** The address of a library song in a format that is not Ogg. @param {URL} url */
export function fallbackOf(url) {
  return new URL(`?fallback${url.hash}`, url);
}

/**
 * Asks again for as long as the server is making the audio.
 * @param {URL} url
 * @param {RequestInit & { onWait?: () => void }} options
 */
export async function fetchWhenMade(url, { onWait, ...options }) {
  for (;;) {
    const response = await fetch(url, options);
    if (response.status !== BEING_MADE) return response;
    onWait?.();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * Throws if another try may succeed.
 * @param {AudioContext} context
 * @param {URL} url
 * @param {() => void} [onWait] Is called each time the server says that it is still making a copy.
 * @returns {Promise<AudioBuffer | "missing" | "undecodable">}
 */
export async function loadAudio(context, url, onWait) {
  const response = await fetchWhenMade(url, { onWait });
  if (response.status === 404 && !url.pathname.startsWith("/static/")) return "missing";
  if (response.status === NOT_MADE) return "undecodable";
  const type = response.headers.get("Content-Type");
  // An error page, or the login page of a Wi-Fi network, says nothing about the song's format.
  if (!response.ok || type?.startsWith("text/")) throw new Error(`No audio at ${url}`);
  const isOgg = type === "audio/ogg";
  if (isOgg && !new Audio().canPlayType(type)) {
    await response.body?.cancel();
    return loadAudio(context, fallbackOf(url), onWait);
  }
  // A browser that knows Ogg may still lack the codec inside it.
  return context.decodeAudioData(await response.arrayBuffer()).catch((error) => {
    if (!type?.startsWith("audio/")) throw error;
    return isOgg ? loadAudio(context, fallbackOf(url), onWait) : "undecodable";
  });
}
