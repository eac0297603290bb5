// Fills in `raid/screen.html`: health, the meter, the countdown, names and the podium.

/** @import { Stage } from "#arcade/match/game.js" */
/** @import { Ending, Frame } from "./frame.js" */
/** @import { Material } from "./run.js" */

import { find, setText } from "#arcade/dom.js";
import { gettext } from "#arcade/i18n.js";
import { AWAY, LOOKS } from "./frame.js";
import { lessonAt } from "./tap-along.js";
import { percent, teamName } from "./words.js";

const COUNT_STEP_MS = 800;
const COUNT_STEPS = 3;
const CALL_MS = 2600;
const FEED_LINES = 3;
/** A crowd has more streaks and revivals than anyone can read, so most go unsaid. */
const FEED_GAP_MS = 1200;
const FEED_KEPT_MS = 5000;
const MAX_JOINED = 24;

export class ScreenHud {
  /** @type {Map<string, HTMLElement>} */ #elements = new Map();
  /** @type {{ text: string, time: number }[]} */ #feed = [];
  #call = { text: "", detail: "", kind: "", until: -Infinity };
  /** @type {Frame | null} */ #frame = null;
  /** @type {string[] | null} */ #names = null;
  #hud;
  #material;

  /** @param {NonNullable<Stage["hud"]>} hud @param {Material} material */
  constructor(hud, material) {
    this.#hud = hud;
    this.#material = material;
    const { bossName, title } = material.charts[0].show;
    setText(this.#part("boss"), bossName);
    setText(this.#part("song"), title);
  }

  /** @type {(frame: Frame, isJump: boolean) => void} */
  take(frame, isJump) {
    const before = this.#frame;
    this.#frame = frame;
    this.#names = null;
    if (isJump || !before) {
      [this.#feed, this.#call.until] = [[], -Infinity];
      return;
    }
    if (frame.phase > before.phase)
      this.#say("phase", this.#phaseName(frame.phase), "", frame.time);
    for (const event of frame.events) this.#tell(event, frame.time);
    if (frame.health === 0 && before.health > 0) {
      this.#say("won", gettext("Smashed!"), "", frame.time + CALL_MS);
    }
  }

  /** @type {(time: number, isPlaying: boolean) => void} */
  show(time, isPlaying) {
    const { root, names } = this.#hud;
    const stage = this.#frame?.ending ? "ending" : isPlaying ? "playing" : "lobby";
    if (root.dataset.stage !== stage) root.dataset.stage = stage;
    if (this.#frame && this.#names !== names) this.#showFrame(this.#frame, time);
    this.#names = names;
    this.#showCall(time, isPlaying);
  }

  /** @type {(frame: Frame, time: number) => void} */
  #showFrame({ health, meter, phase, heroes, leaders, teams, ending }, time) {
    const { names, root } = this.#hud;
    const present = [...heroes].flatMap((look, seat) =>
      Number(look) % LOOKS === AWAY ? [] : seat,
    );
    this.#part("health").style.setProperty("--share", String(health / 1000));
    this.#part("meter").style.setProperty("--share", String(meter / 1000));
    setText(this.#part("health-left"), percent(health));
    setText(this.#part("phase"), this.#phaseName(phase));
    setText(this.#part("count"), gettext("Heroes: %(count)s", { count: present.length }));
    const ranking = leaders.map(([seat, share]) => [names[seat] ?? "", percent(share)]);
    fill(this.#part("leaders"), ranking);
    const race = teams.map((share, team) => [teamName(team + 1), percent(share)]);
    fill(this.#part("teams"), race);
    const lines = this.#feed.filter((line) => time - line.time < FEED_KEPT_MS);
    fill(
      this.#part("feed"),
      lines.map(({ text }) => [text]),
    );
    const joined = root.dataset.stage === "lobby" ? present.slice(-MAX_JOINED).reverse() : [];
    fill(
      this.#part("joined"),
      joined.flatMap((seat) => (names[seat] ? [[names[seat]]] : [])),
    );
    this.#part("ending").toggleAttribute("data-has-ended", Boolean(ending));
    if (ending) this.#showEnding(ending, health, teams);
  }

  /** @type {(ending: Ending, health: number, teams: number[]) => void} */
  #showEnding({ podium, awards }, health, teams) {
    const { names, announce } = this.#hud;
    /** @type {Record<string, (value: number) => string[]>} */
    const titles = {
      best_combo: (value) => [gettext("Longest combo"), String(value)],
      accuracy: (value) => [gettext("Sharpest timing"), percent(value)],
      parries: (value) => [gettext("Best defender"), String(value)],
      falls: () => [gettext("Never gave up"), ""],
    };
    const verdict = health ? gettext("The boss wins") : gettext("The room wins");
    const left = health ? gettext("Health left: %(share)s", { share: percent(health) }) : "";
    const lead = teams.length && teams[0] !== teams[1] ? teamName(teams[0] > teams[1] ? 1 : 2) : "";
    const race = lead && gettext("%(team)s did the most damage", { team: lead });
    setText(this.#part("verdict"), verdict);
    setText(this.#part("margin"), [left, race].filter(Boolean).join(" · "));
    const places = podium.map(([place, seat, share]) => [`${place}`, names[seat], percent(share)]);
    fill(this.#part("podium"), places);
    const honours = awards.map(([figure, seat, value]) => {
      const [title, amount] = titles[figure](value);
      return [title, names[seat], amount];
    });
    fill(this.#part("awards"), honours);
    announce(verdict);
  }

  /** The large words: a lesson, the countdown to an attack, or what has just happened. */
  #showCall(/** @type {number} */ time, /** @type {boolean} */ isPlaying) {
    const { attacks } = this.#material.charts[0];
    const comesInMs = (attacks.find(([ms]) => ms > time)?.[0] ?? Infinity) - time;
    const count = Math.ceil(comesInMs / COUNT_STEP_MS);
    const lesson = isPlaying ? lessonAt(time, this.#material.startMs) : "";
    let { kind, text, detail } =
      time < this.#call.until ? this.#call : { kind: "", text: "", detail: "" };
    if (lesson) [kind, [text, detail]] = ["lesson", this.#lessonWords(lesson)];
    else if (isPlaying && count <= COUNT_STEPS && this.#frame?.health) {
      [kind, text, detail] = ["count", String(count), gettext("Defence, all together!")];
    }
    const call = this.#part("call");
    if (call.dataset.kind !== kind) call.dataset.kind = kind;
    setText(this.#part("call-text"), text);
    setText(this.#part("call-detail"), detail);
  }

  /** @param {string} lesson */
  #lessonWords(lesson) {
    if (lesson === "listen") return [gettext("Listen"), gettext("Tap your phone on each click.")];
    const how =
      lesson === "notes"
        ? gettext("Tap each lane as its note reaches the line.")
        : gettext("Spikes are an attack. Tap Defence as they reach the line.");
    return [gettext("Look at your phone"), how];
  }

  /** @type {(event: Frame["events"][number], time: number) => void} */
  #tell([kind, first, second], time) {
    if (kind === "strike") return this.#say(kind, gettext("Big strike!"), "", time);
    if (kind === "parry" || kind === "blow") {
      const detail = gettext("%(made)s of %(count)s made it", { made: first, count: second });
      return this.#say(kind, kind === "parry" ? gettext("Parried") : gettext("Hit!"), detail, time);
    }
    const name = this.#hud.names[first];
    if (!name || time - (this.#feed.at(-1)?.time ?? -Infinity) < FEED_GAP_MS) return;
    const text =
      kind === "streak"
        ? gettext("%(combo)s in a row: %(name)s", { name, combo: second })
        : gettext("Back up: %(name)s", { name });
    this.#feed = [...this.#feed, { text, time }].slice(-FEED_LINES);
  }

  /** A parry's count stays up whatever comes next. @type {(kind: string, text: string, detail: string, time: number) => void} */
  #say(kind, text, detail, time) {
    const isBusy = this.#call.detail && !detail && kind !== "won" && time < this.#call.until;
    if (!isBusy) this.#call = { kind, text, detail, until: time + CALL_MS };
    this.#hud.announce(`${text} ${detail}`);
  }

  /** @param {number} phase */
  #phaseName(phase) {
    const isLast = phase === this.#material.phasesMs.length;
    return isLast ? gettext("Last stand") : gettext("Phase %(number)s", { number: phase + 1 });
  }

  /** @param {string} name */
  #part(name) {
    const element = this.#elements.get(name) ?? find(`#raid-${name}`, HTMLElement, this.#hud.root);
    this.#elements.set(name, element);
    return element;
  }
}

/**
 * Gives a list one item for each row, and each item one `<bdi>` for each cell.
 * @type {(list: HTMLElement, rows: string[][]) => void}
 */
function fill(list, rows) {
  while (list.children.length > rows.length) list.lastElementChild?.remove();
  rows.forEach((cells, index) => {
    const item = list.children[index] ?? list.appendChild(document.createElement("li"));
    cells.forEach((text, column) => {
      setText(item.children[column] ?? item.appendChild(document.createElement("bdi")), text ?? "");
    });
  });
}
