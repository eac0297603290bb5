// One browser's part in a match: it follows the server, keeps time, and sends stamped inputs.
// Nothing here touches the page, so the benchmark runs this very code in Node.

/** @import { Frame, Game, Act, Input, Steer, Timekeeper } from "./game.js" */

import { InputJournal } from "./journal.js";
import { Predictor } from "./predictor.js";
import { BUSY, FINAL_CODES, MatchSocket } from "./socket.js";
import { gameTimeSource, serverTimeSource, soloTimeSource } from "./time-sources.js";
import { timelineFor } from "./timelines.js";

/** Spectators watch far enough behind for the server's decisions to have arrived. */
const SPECTATOR_DELAY_MS = 350;
const MAX_STAMP_AGE_MS = 34;
/** An input up to this far before the point where play stopped can be made during the count-in. */
const REACH_BACK_MS = 250;

/**
 * @typedef {"connecting" | "waiting" | "paused" | "running" | "replaced" | "loggedOut" | "left" | "full" | "busy"} Phase
 */

/** @template State */
export class MatchClient {
  /** @type {Phase} */ phase = "connecting";
  /** Whether the outcome is stored. */
  ended = false;
  /** The seats whose players are missing. @type {number[]} */
  away = [];
  /** The seat whose timeline we follow. */
  focus = 0;
  /** Called when a substitute has taken a seat. */
  onLineup = () => {};
  /** If set, the server is asked for spectators' cheers. @type {((counts: number[]) => void) | null} */
  onCheers = null;
  /** @type {Predictor<State> | null} */ #predictor = null;
  /** @type {number | null} */ #statusServerMs = null;
  #statusMatchMs = 0;
  #matchMs = 0;
  /** We have told the server that no input of ours comes before this. */
  #frontier = 0;
  #fresh = true;
  /** A snapshot's status follows in a message of its own, and no frame may fall between them. */
  #awaitsStatus = false;
  #isClockMeasured = false;
  /** Whether this socket has resent what the server missed. @type {"no" | "asked" | "yes"} */
  #recovered = "no";
  #timeline = timelineFor(false);
  /** Whether the player is there to play. */
  #isReady = true;
  /** Whether the player has asked to leave. */
  leaving = false;
  #isVolunteering = false;
  #sequence = 0;
  /** Inputs wait here until the frame's mark is known. @type {[number, Input][]} */
  #outbox = [];
  #lateness = 0;
  #game;
  #seats;
  #solo;
  #timeSource;

  /**
   * @param {Pick<Game<State>, "rules" | "unitsPerSecond">} game
   * @param {object} options
   * @param {number[]} options.seats
   * @param {boolean} options.solo Whether this is the match's only socket.
   * @param {() => Promise<WebSocket | null>} options.open
   * @param {number} [options.silenceMs]
   * @param {Timekeeper} [options.timekeeper]
   * @param {import("./journal.js").JournalEntries | null} [options.journal] From before a reload.
   */
  constructor(game, { seats, solo, open, silenceMs = 2500, timekeeper, journal }) {
    this.#game = game;
    this.#seats = seats;
    this.#solo = solo;
    this.journal = new InputJournal(journal);
    this.#timeSource = timekeeper
      ? gameTimeSource(timekeeper)
      : solo
        ? soloTimeSource()
        : serverTimeSource();
    this.socket = new MatchSocket(
      open,
      { silenceMs, isSeated: seats.length > 0 },
      {
        received: (message) => this.#receive(message),
        measured: () => {
          this.#isClockMeasured = true;
          this.#sendReadiness();
          if (this.onCheers) this.socket.send(["cheer"]);
          if (this.#isVolunteering) this.volunteer(true);
        },
        lost: (code) => this.#onSocketLost(code),
      },
    );
  }

  /** Says whether the player is there. If not, a clock of our own stops. @param {boolean} is */
  setReady(is) {
    if (is === this.#isReady) return;
    this.#isReady = is;
    if (this.#isSteppedAway && this.phase === "running") {
      this.#mark();
      this.#enter("paused");
    }
    this.#sendReadiness();
  }

  /** Gives the match up. This is repeated on each new socket, since this one may be dead. */
  leave() {
    this.leaving = true;
    return this.socket.send(["leave"]);
  }

  /** A spectator offers to substitute, or takes the offer back. @param {boolean} isWilling */
  volunteer(isWilling) {
    this.#isVolunteering = isWilling;
    this.socket.send(["volunteer", isWilling]);
  }

  /** How long until the clock starts, or until an absent player forfeits. @param {number} nowMs */
  remainingMs(nowMs) {
    if (this.#statusServerMs === null || !this.#isClockMeasured) return 0;
    return Math.max(0, this.#statusServerMs - this.socket.clock.at(nowMs));
  }

  /**
   * One frame's work, in a fixed order: time, input, rules.
   * @param {number} nowMs
   * @param {Steer<State>} steer
   * @returns {Frame<State> | null}
   */
  step(nowMs, steer) {
    const predictor = this.#predictor;
    if (!predictor || this.#awaitsStatus || this.#recovered !== "yes") return null;
    const before = this.#time;
    if (this.phase === "running" && this.socket.clock.isSet) this.#keepTime(nowMs, predictor);
    const time = this.#time;
    const playing =
      this.phase === "running" && this.#timeSource.isPlayable(this.remainingMs(nowMs));
    if (playing && this.#seats.length > 0) {
      // An input is stamped at the frame that the player saw, so that it shows on this frame.
      const stamp = Math.max(before, time - this.#toUnits(MAX_STAMP_AGE_MS));
      for (const act of steer(predictor.predicted, time)) this.#act(act, stamp, predictor);
    }
    const { decided, foreseen } = predictor.advance(this.#settledTime);
    if (foreseen.length > 0 && (playing || !this.#timeline.stopsForUs)) this.#mark();
    this.#flush();
    const { confirmed, predicted } = predictor;
    const [fresh, lateness] = [this.#fresh, this.#lateness];
    this.#fresh = false;
    return {
      time,
      playing,
      ended: this.ended,
      focus: this.focus,
      fresh,
      confirmed,
      predicted,
      decided,
      foreseen,
      lateness,
    };
  }

  get #time() {
    return this.#toUnits(this.#matchMs) + 1e-6; // Keeps a whole tick from being rounded down.
  }

  /** @param {number} ms */
  #toUnits(ms) {
    return (ms * this.#game.unitsPerSecond) / 1000;
  }

  /** The time before which no more inputs of ours can turn up. */
  get #settledTime() {
    return Math.floor(this.#time - this.#toUnits(this.#timeSource.guardMs));
  }

  /** Whether the player has stepped away from a clock that stops for them. */
  get #isSteppedAway() {
    return !this.#isReady && this.#timeline.stopsForUs && this.#isPlaying;
  }

  /** False for a spectator, and for a player whose own run is over. */
  get #isPlaying() {
    const state = this.#predictor?.predicted;
    const hasPlayLeft = (/** @type {number} */ seat) =>
      this.#solo || (state && this.#game.rules.nextWake(state, seat) !== null);
    return this.#seats.some(hasPlayLeft);
  }

  /** @type {(nowMs: number, predictor: Predictor<State>) => void} */
  #keepTime(nowMs, predictor) {
    const matchMs = this.#timeSource.next(this.#frameTimes(nowMs, predictor));
    if (matchMs !== null) {
      this.#matchMs = matchMs;
      return;
    }
    this.#enter("paused");
    this.socket.send(["pause"]);
    this.#sendReadiness();
  }

  /** @type {(nowMs: number, predictor: Predictor<State>) => import("./time-sources.js").FrameTimes} */
  #frameTimes(nowMs, { predicted, frontiers }) {
    const { rules, unitsPerSecond } = this.#game;
    const runningMs = this.socket.clock.at(nowMs) - (this.#statusServerMs ?? 0);
    const wakes = frontiers.map((_, seat) => rules.nextWake(predicted, seat) ?? Infinity);
    return {
      nowMs,
      serverMs: this.#statusMatchMs + runningMs - (this.#seats.length ? 0 : SPECTATOR_DELAY_MS),
      shownMs: this.#matchMs,
      undecidedMs: (Math.min(...wakes) * 1000) / unitsPerSecond,
      resumesAtMs: this.#isPlaying ? this.#statusMatchMs : null,
    };
  }

  /** @type {(act: Act, stamp: number, predictor: Predictor<State>) => void} */
  #act([seat, value, ownTime], stamp, predictor) {
    // After a rewind, a seat that was ahead goes through time that it has already played.
    if ((ownTime ?? Infinity) < this.#frontier - this.#toUnits(REACH_BACK_MS)) return;
    this.#frontier = Math.max(this.#frontier, Math.floor(ownTime ?? stamp));
    this.#queue([seat, this.#frontier, value], predictor);
  }

  /** @type {(input: Input, predictor: Predictor<State>) => void} */
  #queue(input, predictor) {
    const sequence = this.#sequence++;
    this.journal.add(input);
    predictor.expect(sequence, input);
    this.#outbox.push([sequence, input]);
  }

  /** Sends the waiting inputs. The last of them carries the mark. @param {number | null} [mark] */
  #flush(mark = null) {
    const inputs = this.#outbox.splice(0);
    for (const [index, [sequence, input]] of inputs.entries()) {
      this.socket.sendInput(sequence, input, index === inputs.length - 1 ? mark : null);
    }
    if (inputs.length === 0 && mark !== null) this.socket.send(["mark", mark]);
  }

  #mark() {
    if (this.#settledTime < this.#frontier) return;
    this.#frontier = this.#settledTime;
    this.journal.mark(this.#frontier);
    this.#flush(this.#frontier);
  }

  /**
   * Sends again what was played but never arrived, so that what the player saw counts.
   * @type {(predictor: Predictor<State>, received: number, takesLateInputs: boolean) => void}
   */
  #recover(predictor, received, takesLateInputs) {
    this.#timeline = timelineFor(takesLateInputs);
    this.#timeline.discardLateInputs(this.journal, received);
    const unsent = this.journal.takeUnsent(received, predictor.frontiers);
    for (const input of unsent) this.#queue(input, predictor);
    this.#flush();
    const reached = Math.max(this.journal.marked, ...unsent.map(([, time]) => time));
    if (reached > this.#frontier) {
      this.#frontier = reached;
      this.socket.send(["mark", reached]);
    }
    this.#showStatusTime();
    this.#recovered = "yes";
    this.#sendReadiness();
  }

  /** Sets the match time from the server's last status. */
  #showStatusTime() {
    const reachedMs = (this.#frontier * 1000) / this.#game.unitsPerSecond;
    const stoppedMs = this.#timeline.stoppedMs(this.#statusMatchMs, reachedMs);
    this.#matchMs = this.phase === "running" ? this.#statusMatchMs : stoppedMs;
  }

  /** @param {Phase} phase */
  #enter(phase) {
    this.phase = phase;
    this.#timeSource.stop();
  }

  #sendReadiness() {
    if (!this.#isClockMeasured || this.#recovered !== "yes") return;
    if (this.leaving) this.leave();
    else this.socket.send([this.#isReady ? "ready" : "pause"]);
  }

  /** @param {any[]} message */
  #receive([kind, ...fields]) {
    if (kind === "snapshot") {
      this.#predictor = new Predictor(this.#game.rules, this.#seats, fields[0], fields[1]);
      this.#frontier = Math.max(...this.#seats.map((seat) => fields[1][seat]));
      this.focus = fields[2];
      this.#fresh = this.#awaitsStatus = true;
      if (this.#recovered === "yes") this.journal.mark(this.#frontier);
      if (this.#recovered === "no") this.#requestRecovery();
    } else if (kind === "away") {
      this.away = fields[0];
    } else if (kind === "status") {
      // Our pause may still be on its way, and nothing must be played behind the menu.
      this.#enter(fields[0] === "running" && this.#isSteppedAway ? "paused" : fields[0]);
      [, this.#statusMatchMs, this.#statusServerMs] = fields;
      if (this.#fresh) this.#showStatusTime();
      this.#awaitsStatus = false;
    } else if (kind === "lineup") {
      this.onLineup();
    } else if (kind === "cheers") {
      this.onCheers?.(fields[0]);
    } else if (kind === "end") {
      this.ended = true;
    } else if (this.#predictor) {
      this.#update(this.#predictor, kind, fields);
    }
  }

  #requestRecovery() {
    this.#recovered = this.#seats.length > 0 ? "asked" : "yes";
    if (this.#seats.length > 0) this.socket.send(["recover"]);
    else this.#sendReadiness();
  }

  /** @type {(predictor: Predictor<State>, kind: string, fields: any[]) => void} */
  #update(predictor, kind, fields) {
    if (kind === "received") this.#recover(predictor, fields[0], fields[1]);
    if (kind === "verdict") predictor.frontiers = fields[0];
    if (kind === "ack" || kind === "dropped") predictor.forget(fields[0]);
    if (kind === "ack") predictor.apply([fields[1], fields[2], fields[3]]);
    if (kind === "relay") {
      predictor.apply([fields[0], fields[1], fields[2]]);
      const age = Math.max(0, this.#time - fields[1]);
      this.#lateness += (age - this.#lateness) * (age > this.#lateness ? 0.5 : 0.1);
    }
  }

  /** @param {number} code */
  #onSocketLost(code) {
    if (this.ended) return; // Keep drawing, so that the last point is seen.
    this.away = [];
    this.#predictor = null;
    this.#isClockMeasured = false;
    this.#recovered = "no";
    if (code === FINAL_CODES.replaced) this.#enter("replaced");
    else if (code === FINAL_CODES.full) this.#enter("full");
    else if (code === BUSY) this.#enter("busy");
    else if (code === FINAL_CODES.done) this.#enter("left");
    else this.#enter(code === FINAL_CODES.loggedOut ? "loggedOut" : "connecting");
  }
}
