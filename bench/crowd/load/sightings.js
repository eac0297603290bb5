// Notes when a page's HTML first shows a result or a chat line. The real browsers run this too.

export const CHAT_LINE = "Good game #";

const LINES = new RegExp(`${CHAT_LINE}(\\d+)`, "g");
const CHAT_FORM = / id="chat-form"[^>]* action="([^"]+)"/;
const DECIDED_CARDS = / id="(?:now-|latest-)?([\w-]+)"[^>]*>\s*<div class="card decided/g;
const STANDINGS = / id="standing-(\d+)".*?<\/th>\s*<td>\d+<\/td>\s*<td>(\d+)</gs;
const OWN_NAME = / id="who">([^<]+)/;
const CALL = /<h2>([^<]*)<.*?"seat-0">([^<]*)<.*?"seat-1">([^<]*)</s;

/** @type {{ html: string, keys: string[], standings: string[][], lines: string[] }} */
let last = { html: "", keys: [], standings: [], lines: [] };

/** Many pages are given the same HTML one after another, and it is read once. @param {string} html */
function read(html) {
  if (html !== last.html) {
    const all = (/** @type {RegExp} */ pattern) => [...html.matchAll(pattern)];
    const [keys, lines] = [DECIDED_CARDS, LINES].map((each) => all(each).map((found) => found[1]));
    last = { html, keys, standings: all(STANDINGS), lines };
  }
  return last;
}

export class Sightings {
  /** Where the open panel sends its lines. */
  #conversation = "";
  /** @type {Set<string>} */ #seen = new Set();
  /** @type {Map<string, number>} */ #losses = new Map();
  #note;

  /**
   * @param {string} html The page as it was loaded. What that shows is not an update.
   * @param {(kind: string, subject: string) => void} note
   */
  constructor(html, note) {
    this.#note = note;
    this.#results(html);
    const name = OWN_NAME.exec(html);
    if (name) note("name", name[1]);
  }

  /** @param {string} html A part of the page that has changed. */
  look(html) {
    for (const result of this.#results(html)) this.#note("result", result);
    const { lines } = read(html);
    const conversation = CHAT_FORM.exec(html)?.[1] ?? this.#conversation;
    const isUpdate = conversation === this.#conversation;
    if (!isUpdate) this.#note("panel", conversation);
    this.#conversation = conversation;
    for (const line of lines) if (this.#isNew(line) && isUpdate) this.#note("line", line);
  }

  /** @param {boolean} isOpen A panel keeps its conversation while it is closed. */
  panelToggled(isOpen) {
    if (this.#conversation) this.#note("panel", isOpen ? this.#conversation : "");
  }

  /**
   * A result shows as its series' card, or as one more loss in a row of the standings. A row that
   * has only just come into view says nothing about when its losses happened.
   * @param {string} html
   */
  #results(html) {
    const { keys, standings } = read(html);
    const results = keys.filter((key) => this.#isNew(key));
    for (const [, entrant, count] of standings) {
      const losses = Number(count);
      for (let loss = this.#losses.get(entrant) ?? losses; loss < losses; loss++) {
        results.push(`loss ${loss + 1} of ${entrant}`);
      }
      this.#losses.set(entrant, losses);
    }
    return results;
  }

  /** @param {string} subject */
  #isNew(subject) {
    return !this.#seen.has(subject) && Boolean(this.#seen.add(subject));
  }
}

/** Names a series alike on both players' pages. @param {string} call The content of `#call`. */
export function pairIn(call) {
  return (CALL.exec(call) ?? []).slice(1).join(" / ");
}
