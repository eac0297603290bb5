// One browser's part in a raid: it keeps the server's time, sends a phone's inputs, and gathers a
// screen's frames. Nothing here touches the page, so the benchmark runs this very code in Node.

/** @import { Input } from "../match/game.js" */
/** @import { Phase } from "../match/client.js" */

import { InputJournal } from "../match/journal.js";
import { BUSY, FINAL_CODES, MatchSocket } from "../match/socket.js";

/** The input that says that the player has stepped out. */
export const LEAVE = -1;
const SILENCE_MS = 2500;
/** The server takes stamps up to 250 ms ahead of its clock, and we know that clock only roughly. */
const MAX_AHEAD_MS = 150;
/** A hidden screen draws nothing, and needs only the last frames when it is seen again. */
const MAX_WAITING_FRAMES = 20;

/**
 * @typedef {{ phase: "waiting" | "running", matchMs: number, serverMs: number | null }} Status
 * @typedef {{ place: number, players: number, figures: Record<string, number> }} OwnResult
 */

export class RaidClient {
  /** @type {Phase} */ phase = "connecting";
  ended = false;
  /** Sent to a phone that has played, just before the end. @type {OwnResult | null} */
  result = null;
  /** What the game last said of the room, and of this phone's seat. @type {any} */
  summary = null;
  /** @type {any} */ news = null;
  /** For a screen, by seat. @type {string[]} */
  names = [];
  /**
   * Called on each new socket with the seat as the server has it, or null if there is none yet,
   * and with the inputs that follow on from that.
   * @type {(view: any, inputs: Input[]) => void}
   */
  onSeat = () => {};
  /** @type {unknown[]} */ #frames = [];
  /** The status that we keep time by. It outlasts its socket. @type {Status | null} */
  #status = null;
  /** What a new socket has said before its clock is measured. @type {any[][]} */
  #early = [];
  #isMeasured = false;
  #isSending = false;
  #offsetMs = 0;

  /**
   * @param {object} options
   * @param {() => Promise<WebSocket | null>} options.open
   * @param {boolean} options.isPhone
   * @param {import("../match/journal.js").JournalEntries | null} [options.journal]
   */
  constructor({ open, isPhone, journal }) {
    this.journal = new InputJournal(journal);
    this.socket = new MatchSocket(
      open,
      { silenceMs: SILENCE_MS, isSeated: isPhone },
      {
        received: (message) => this.#receive(message),
        measured: () => {
          this.#isMeasured = true;
          this.keepTime(performance.now());
          for (const message of this.#early.splice(0)) this.#receive(message);
        },
        lost: (code) => this.#onSocketLost(code),
      },
    );
  }

  /** Whether the raid has begun, as far as we last heard. */
  get isRunning() {
    return this.#status?.phase === "running";
  }

  /** Call it once a frame. With no link, time runs on by the page's clock. @param {number} nowMs */
  keepTime(nowMs) {
    if (this.#isMeasured) this.#offsetMs = this.socket.clock.at(nowMs) - nowMs;
  }

  /** The raid's time, which runs up to its starting point during a count-in. @param {number} pageMs */
  timeAt(pageMs) {
    if (!this.#status || !this.isRunning) return 0;
    return this.#status.matchMs + pageMs + this.#offsetMs - (this.#status.serverMs ?? 0);
  }

  /** How long the count-in has left. @param {number} nowMs */
  remainingMs(nowMs) {
    return this.isRunning ? (this.startsInMs(nowMs) ?? 0) : 0;
  }

  /** How long until the raid starts, or null if its host decides. @param {number} nowMs */
  startsInMs(nowMs) {
    const serverMs = this.#status?.serverMs ?? null;
    return serverMs === null ? null : Math.max(0, serverMs - nowMs - this.#offsetMs);
  }

  /**
   * Sends an input, now or on the next socket. Returns false, and sends nothing, if it is over
   * the limit of `max_inputs` in `contracts/raid_rules.py`.
   * @type {(time: number, value: number) => boolean}
   */
  play(time, value) {
    if (this.journal.count >= 240 + (30 * time) / 1000) return false;
    this.journal.add([0, time, value]);
    if (this.#isSending) this.socket.send(["play", time, value]);
    return true;
  }

  start() {
    this.socket.send(["start"]);
  }

  /** @param {number} seat */
  remove(seat) {
    this.socket.send(["remove", seat]);
  }

  /** For a screen that is loaded after the end. @type {(frame: unknown, names: string[]) => void} */
  showEnding(frame, names) {
    [this.#frames, this.names, this.ended] = [[frame], names, true];
  }

  /** The frames that have come for a screen since the last call. */
  takeFrames() {
    return this.#frames.splice(0);
  }

  /** @param {any[]} message */
  #receive(message) {
    const [kind, ...fields] = message;
    if (!this.#isMeasured && (kind === "status" || kind === "seat")) this.#early.push(message);
    else if (kind === "status") this.#follow(fields);
    else if (kind === "seat") this.#takeSeat(fields);
    else if (kind === "room") [this.summary, this.news] = fields;
    else if (kind === "names") this.names = fields[0];
    else if (kind === "frame")
      this.#frames = [...this.#frames, fields[0]].slice(-MAX_WAITING_FRAMES);
    else if (kind === "end") this.ended = true;
    else if (kind === "result") {
      this.result = { place: fields[0], players: fields[1], figures: fields[2] };
    }
  }

  /** @param {any[]} fields */
  #follow([phase, matchMs, serverMs]) {
    this.#status = { phase, matchMs, serverMs };
    this.phase = phase;
  }

  /**
   * Sends again what never arrived. After a restart the clock has gone back, and what we played
   * beyond that point is played once more.
   * @param {any[]} fields
   */
  #takeSeat([view, received, frontier]) {
    const nowMs = Math.max(this.#status?.matchMs ?? 0, this.timeAt(performance.now()));
    const unsent = this.journal.takeUnsent(received, [frontier]);
    this.#isSending = true;
    const sent = unsent.filter(([, time, value]) => {
      return time <= nowMs + MAX_AHEAD_MS && this.play(time, value);
    });
    this.onSeat(view, sent);
  }

  /** @param {number} code */
  #onSocketLost(code) {
    [this.#isMeasured, this.#isSending, this.#early] = [false, false, []];
    if (this.ended) return;
    if (code === FINAL_CODES.replaced) this.phase = "replaced";
    else if (code === FINAL_CODES.full) this.phase = "full";
    else if (code === BUSY) this.phase = "busy";
    else this.phase = code === FINAL_CODES.loggedOut ? "loggedOut" : "connecting";
  }
}
