// Fetches chat's HTML fragments without htmx. With it, every request would clear the page's
// notice, and a conversation that has ended would reload a page in the middle of its match.

import { gettext } from "../i18n.js";

const TIMEOUT_MS = 15000;
export const NO_RESPONSE = gettext("The arcade is not answering. Check your connection.");

/** @typedef {{ ok: boolean, isGone: boolean, content: DocumentFragment, text: string }} Fragment */

/**
 * @param {string} address
 * @param {FormData} [body] Makes it a POST.
 * @returns {Promise<Fragment>} If it is not `ok`, its text says why.
 */
export async function request(address, body) {
  const template = document.createElement("template");
  const { content } = template;
  try {
    const response = await fetch(address, {
      method: body ? "POST" : "GET",
      body,
      headers: { "HX-Request": "true" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.status >= 502) document.body.dispatchEvent(new Event("chat:failed"));
    template.innerHTML = await response.text();
    const isGone = response.headers.has("HX-Refresh");
    const text = content.querySelector(".notice")?.textContent ?? (response.ok ? "" : NO_RESPONSE);
    return { ok: response.ok && !isGone, isGone, content, text };
  } catch {
    document.body.dispatchEvent(new Event("chat:failed"));
    return { ok: false, isGone: false, content, text: NO_RESPONSE };
  }
}
