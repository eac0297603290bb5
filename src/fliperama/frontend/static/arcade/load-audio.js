// Fetches and decodes a song, and tells failures that are final from those worth another try.
// Safari decodes Ogg only from 18.4, so the server offers an MP3 copy of each Ogg song.

const POLL_MS = 500;
const CONVERTING = 202;
const CONVERSION_FAILED = 422;

/** The address of a library song in a format that is not Ogg. @param {URL} url */
export function fallbackOf(url) {
  return new URL(`?fallback${url.hash}`, url);
}

/**
 * Fetches audio, polling for as long as the server is still converting it.
 * @param {URL} url
 * @param {RequestInit & { onWait?: () => void }} options
 */
export async function fetchWhenReady(url, { onWait, ...options }) {
  for (;;) {
    const response = await fetch(url, options);
    if (response.status !== CONVERTING) return response;
    onWait?.();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * Loads and decodes a song. A final failure is returned, and one worth retrying is thrown.
 * @param {AudioContext} context
 * @param {URL} url
 * @param {() => void} [onWait] Is called each time the server says that it is still making a copy.
 * @returns {Promise<AudioBuffer | "missing" | "undecodable">}
 */
export async function loadAudio(context, url, onWait) {
  const response = await fetchWhenReady(url, { onWait });
  if (response.status === 404 && !url.pathname.startsWith("/static/")) return "missing";
  if (response.status === CONVERSION_FAILED) return "undecodable";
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
