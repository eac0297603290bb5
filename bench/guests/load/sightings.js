// Notes when a page's HTML first shows something that is measured. The real browsers run this too.

export const CHAT_LINE = "Good game #";

const LINES = new RegExp(`${CHAT_LINE}(\\d+)`, "g");
const CHAT_FORM = / id="chat-form"[^>]* action="([^"]+)"/;
const DECIDED_CARDS = / id="(?:now-|latest-)?([\w-]+)"[^>]*>\s*<div class="card decided/g;
const STANDINGS = / id="standing-(\d+)"(?:(?!<\/th>).)*<\/th>\s*<td>\d+<\/td>\s*<td>(\d+)</gs;
const OWN_NAME = / id="who">([^<]+)/;
const RUNNING = / data-running="([^"]*)"/;
const VERDICT = /class="panel result (\w+)/;
const PRESENCE = / data-presence="(\w+)"/;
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
  #presence = "";
  /** The starts of the ids of the matches that a big screen knows to be live. @type {string[]} */
  #running = [];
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
    if (html.includes('class="warm-up"')) note("warm-up", "");
    this.#ownState(html);
  }

  /** @param {string} html A part of the page that has changed. */
  look(html) {
    for (const result of this.#results(html)) this.#note("result", result);
    this.#ownState(html);
    const { lines } = read(html);
    const conversation = CHAT_FORM.exec(html)?.[1] ?? this.#conversation;
    const isUpdate = conversation === this.#conversation;
    if (!isUpdate) this.#note("panel", conversation);
    this.#conversation = conversation;
    for (const line of lines) if (this.#isNew(line) && isUpdate) this.#note("line", line);
  }

  /** @param {number | undefined} rank The player's own, once the match's rules have decided. */
  lookAtCourt(rank) {
    if (rank && this.#isNew("score")) this.#note("score", rank === 1 ? "won" : "lost");
  }

  /** @param {boolean} isOpen A panel keeps its conversation while it is closed. */
  panelToggled(isOpen) {
    if (this.#conversation) this.#note("panel", isOpen ? this.#conversation : "");
  }

  /** @param {string} html */
  #ownState(html) {
    const verdict = verdictIn(html);
    if (verdict && this.#isNew("verdict")) this.#note("verdict", verdict);
    if (html.includes('<ol class="podium"') && this.#isNew("podium")) this.#note("podium", "");
    const presence = PRESENCE.exec(html)?.[1] ?? this.#presence;
    if (presence !== this.#presence) this.#note("presence", presence);
    this.#presence = presence;
  }

  /**
   * A result shows as its series' card, as one more loss in a row of the standings, or as a match
   * that a big screen no longer lists. A row that has only just come into view says nothing about
   * when its losses happened.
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
    const running = RUNNING.exec(html)?.[1].split(" ").filter(Boolean) ?? this.#running;
    const over = this.#running.filter((id) => !running.includes(id));
    this.#running = running;
    return [...results, ...over.map((id) => `end of ${id}`)];
  }

  /** @param {string} subject */
  #isNew(subject) {
    return !this.#seen.has(subject) && Boolean(this.#seen.add(subject));
  }
}

/** What a match's result panel says of the player, such as "won". @param {string} html */
export function verdictIn(html) {
  return VERDICT.exec(html)?.[1];
}

/** Names a series alike on both players' pages. @param {string} call The content of `#call`. */
export function pairIn(call) {
  return (CALL.exec(call) ?? []).slice(1).join(" / ");
}
