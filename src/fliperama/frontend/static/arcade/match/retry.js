// Asks for a new match on the same terms, without leaving the page.

const POLL_MS = 25;
const PATIENCE_MS = 4000;

/**
 * Submits the form, and follows the new room to its match, which is made a moment later.
 * Returns that match's address and its page's settings, or null if anything goes wrong.
 * @param {HTMLFormElement} form
 */
export async function openAgain(form) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    let response = await fetch(form.action, { method: "POST", body: new FormData(form), signal });
    while (response.ok && !new URL(response.url).pathname.startsWith("/m/")) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      response = await fetch(response.url, { signal });
    }
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const config = page.getElementById("match-config")?.textContent;
    return config ? { url: response.url, config: JSON.parse(config) } : null;
  } catch {
    return null;
  }
}
