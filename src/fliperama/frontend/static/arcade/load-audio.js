// Fetches and decodes a song, and tells failures that are final from those worth another try.

/**
 * Throws if another try may succeed.
 * @type {(context: AudioContext, url: URL) => Promise<AudioBuffer | "missing" | "undecodable">}
 */
export async function loadAudio(context, url) {
  const response = await fetch(url);
  if (response.status === 404 && !url.pathname.startsWith("/static/")) return "missing";
  // An error page, or the login page of a Wi-Fi network, says nothing about the song's format.
  if (!response.ok || !response.headers.get("Content-Type")?.startsWith("audio/")) {
    throw new Error(`No audio at ${url}`);
  }
  return context.decodeAudioData(await response.arrayBuffer()).catch(() => "undecodable");
}
