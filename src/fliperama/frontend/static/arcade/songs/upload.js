// Uploads files in pieces. The server can refuse a pack before it is sent, and a failed piece is
// retried.

import { gettext } from "../i18n.js";

/** @typedef {{ name: string, file: File }} NamedFile */

const PARALLEL_REQUESTS = 3;
const MAX_TRIES = 8;
const RETRY_MS = 1500;
const OUTAGES = [502, 503, 504];

export class Upload {
  #stop = new AbortController();
  #jobUrl = "";
  #url;
  #token;
  #onProgress;

  /**
   * @param {string} url
   * @param {string} token Against forged requests.
   * @param {(sentBytes: number, allBytes: number) => void} onProgress
   */
  constructor(url, token, onProgress) {
    this.#url = url;
    this.#token = token;
    this.#onProgress = onProgress;
  }

  /** Returns the address of the job's page. @param {NamedFile[]} files */
  async send(files) {
    const list = files.map(({ name, file }) => ({ name, size: file.size }));
    const { url, pieceBytes } = await (await this.#post(this.#url, JSON.stringify(list), 1)).json();
    this.#jobUrl = url;
    const whole = new Blob(files.map(({ file }) => file));
    const count = Math.ceil(whole.size / pieceBytes);
    let [taken, sent] = [0, 0];
    const sendPieces = async () => {
      for (let number = taken++; number < count; number = taken++) {
        const piece = whole.slice(number * pieceBytes, (number + 1) * pieceBytes);
        await this.#post(`${url}pieces/${number}/`, piece, MAX_TRIES);
        sent += piece.size;
        this.#onProgress(sent, whole.size);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, sendPieces));
    await this.#post(`${url}finish/`, "", MAX_TRIES);
    return this.#jobUrl;
  }

  /** Cancels with a beacon, which reaches the server even from a page that is closing. */
  cancel() {
    const form = new URLSearchParams({ csrfmiddlewaretoken: this.#token });
    if (this.#jobUrl && !this.#stop.signal.aborted)
      navigator.sendBeacon(`${this.#jobUrl}cancel/`, form);
    this.#stop.abort();
  }

  /** @type {(url: string, body: BodyInit, tries: number) => Promise<Response>} */
  async #post(url, body, tries) {
    const { signal } = this.#stop;
    const headers = {
      "Content-Type": "application/octet-stream",
      "X-CSRFToken": this.#token,
      "HX-Request": "true", // A refusal then comes as one line, and not as a page.
    };
    const response = await fetch(url, { method: "POST", body, headers, signal }).catch(() => null);
    signal.throwIfAborted();
    if (response?.ok) return response;
    if (tries > 1 && (!response || OUTAGES.includes(response.status))) {
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
      return this.#post(url, body, tries - 1);
    }
    throw new Error(await errorMessageOf(response));
  }
}

/** @param {Response | null} response */
async function errorMessageOf(response) {
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const notice = page.querySelector(".notice")?.textContent;
  if (notice) return notice;
  return response?.status === 413
    ? gettext("That is more than one upload may hold. Send it in smaller parts.")
    : gettext("The arcade is not answering. Check your connection.");
}
