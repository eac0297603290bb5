// One browser's part in a match: it follows the server, keeps time, and sends stamped inputs.
// Nothing here touches the page, so the benchmark runs this very code in Node.

/** @import { Frame, Game, Act, Input, Steer, Timekeeper } from "./game.js" */

import { InputJournal } from "./journal.js";
import { Predictor } from "./predictor.js";
import { BUSY, FINAL, MatchSocket } from "./socket.js";
import { keptPace, serverPace, soloPace } from "./time-sources.js";

/** Spectators watch far enough behind for every verdict to have arrived. */
const SPECTATOR_DELAY_MS = 350;
const MAX_STAMP_AGE_MS = 34;
/** What was in reach when play stopped can still be played during the count-in. */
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
  /** @type {Predictor<State> | null} */ #predictor = null;
  /** @type {number | null} */ #statusServerMs = null;
  #statusMatchMs = 0;
  #matchMs = 0;
  /** We have told the server that no input of ours comes before this. */
  #promised = 0;
  #fresh = true;
  /** A snapshot's status follows in a message of its own, and no frame may fall between them. */
  #awaitsStatus = false;
  #measured = false;
  /** Whether this socket has brought the server up to date. @type {"no" | "asked" | "yes"} */
  #recovered = "no";
  /** Whether our clock is ours alone, so that it stops for us and late inputs count. */
  #hasPrivateClock = false;
  #wanted = true;
  /** Whether the player has asked to leave. */
  leaving = false;
  #isWilling = false;
  #sequence = 0;
  #lateness = 0;
  #game;
  #seats;
  #solo;
  #pace;

  /**
   * @param {Pick<Game<State>, "rules" | "unitsPerSecond">} game
   * @param {object} options
   * @param {number[]} options.seats
   * @param {boolean} options.solo Whether this is the match's only socket.
   * @param {() => Promise<WebSocket | null>} options.open
   * @param {number} [options.silenceMs]
   * @param {Timekeeper} [options.timekeeper]
   * @param {import("./journal.js").Entries | null} [options.journal] From before a reload.
   */
  constructor(game, { seats, solo, open, silenceMs = 2500, timekeeper, journal }) {
    this.#game = game;
    this.#seats = seats;
    this.#solo = solo;
    this.journal = new InputJournal(journal);
    this.#pace = timekeeper ? keptPace(timekeeper) : solo ? soloPace() : serverPace();
    this.link = new MatchSocket(
      open,
      { silenceMs, isSeated: seats.length > 0 },
      {
        received: (message) => this.#receive(message),
        measured: () => {
          this.#measured = true;
          this.#tellReadiness();
          if (this.#isWilling) this.volunteer(true);
        },
        lost: (code) => this.#lose(code),
      },
    );
  }

  /** Say whether the player is there to play. Saying no stops a private clock. @param {boolean} is */
  setReady(is) {
    if (is === this.#wanted) return;
    this.#wanted = is;
    if (this.#isHolding && this.phase === "running") {
      this.#mark();
      this.#enter("paused");
    }
    this.#tellReadiness();
  }

  /** Said again on every new socket, since the present one may be dead without our knowing. */
  leave() {
    this.leaving = true;
    return this.link.send(["leave"]);
  }

  /** A spectator offers to substitute, or takes the offer back. @param {boolean} isWilling */
  volunteer(isWilling) {
    this.#isWilling = isWilling;
    this.link.send(["volunteer", isWilling]);
  }

  /** How long until the clock starts, or until an absent player forfeits. @param {number} nowMs */
  remainingMs(nowMs) {
    if (this.#statusServerMs === null || !this.#measured) return 0;
    return Math.max(0, this.#statusServerMs - this.link.clock.at(nowMs));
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
    if (this.phase === "running" && this.link.clock.isSet) this.#keepTime(nowMs, predictor);
    const time = this.#time;
    const playing = this.phase === "running" && this.#pace.isPlayable(this.remainingMs(nowMs));
    if (playing && this.#seats.length > 0) {
      // Stamped at the frame that the player was looking at, so that it shows on this one.
      const stamp = Math.max(before, time - this.#toUnits(MAX_STAMP_AGE_MS));
      for (const act of steer(predictor.predicted, time)) this.#act(act, stamp, predictor);
    }
    const { decided, foreseen } = predictor.advance(this.#settled);
    if (foreseen.length > 0 && (playing || !this.#hasPrivateClock)) this.#mark();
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
    return this.#toUnits(this.#matchMs) + 1e-6; // A whole tick stays whole through milliseconds.
  }

  /** @param {number} ms */
  #toUnits(ms) {
    return (ms * this.#game.unitsPerSecond) / 1000;
  }

  /** The time before which no more inputs of ours can turn up. */
  get #settled() {
    return Math.floor(this.#time - this.#toUnits(this.#pace.guardMs));
  }

  /** Whether the player has stepped away from a clock that stops for them. */
  get #isHolding() {
    return !this.#wanted && this.#hasPrivateClock && this.#isPlaying;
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
    const matchMs = this.#pace.next(this.#moment(nowMs, predictor));
    if (matchMs !== null) {
      this.#matchMs = matchMs;
      return;
    }
    this.#enter("paused");
    this.link.send(["pause"]);
    this.#tellReadiness();
  }

  /** @type {(nowMs: number, predictor: Predictor<State>) => import("./time-sources.js").Moment} */
  #moment(nowMs, { predicted, frontiers }) {
    const { rules, unitsPerSecond } = this.#game;
    const runningMs = this.link.clock.at(nowMs) - (this.#statusServerMs ?? 0);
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
    // After a rewind, a seat that was ahead hears again what it has already played.
    if ((ownTime ?? Infinity) < this.#promised - this.#toUnits(REACH_BACK_MS)) return;
    this.#promised = Math.max(this.#promised, Math.floor(ownTime ?? stamp));
    this.#send([seat, this.#promised, value], predictor);
  }

  /** @type {(input: Input, predictor: Predictor<State>) => void} */
  #send(input, predictor) {
    const sequence = this.#sequence++;
    this.journal.add(input);
    predictor.expect(sequence, input);
    this.link.send(["act", sequence, ...input]);
  }

  #mark() {
    if (this.#settled < this.#promised) return;
    this.#promised = this.#settled;
    this.journal.mark(this.#promised);
    this.link.send(["mark", this.#promised]);
  }

  /**
   * Sends again what was played but never arrived, so that what the player saw counts.
   * @type {(predictor: Predictor<State>, received: number, takesLateInputs: boolean) => void}
   */
  #recover(predictor, received, takesLateInputs) {
    this.#hasPrivateClock = takesLateInputs;
    if (!takesLateInputs) this.journal.restart(received);
    const unsent = this.journal.takeUnsent(received, predictor.frontiers);
    for (const input of unsent) this.#send(input, predictor);
    const reached = Math.max(this.journal.marked, ...unsent.map(([, time]) => time));
    if (reached > this.#promised) {
      this.#promised = reached;
      this.link.send(["mark", reached]);
    }
    this.#showStatusTime();
    this.#recovered = "yes";
    this.#tellReadiness();
  }

  /** A private clock runs on until the server notices a lost link, through time that nobody saw. */
  #showStatusTime() {
    const reachedMs = (this.#promised * 1000) / this.#game.unitsPerSecond;
    const isStopped = this.#hasPrivateClock && this.phase !== "running";
    this.#matchMs = isStopped ? reachedMs : this.#statusMatchMs;
  }

  /** @param {Phase} phase */
  #enter(phase) {
    this.phase = phase;
    this.#pace.stop();
  }

  #tellReadiness() {
    if (!this.#measured || this.#recovered !== "yes") return;
    if (this.leaving) this.leave();
    else this.link.send([this.#wanted ? "ready" : "pause"]);
  }

  /** @param {any[]} message */
  #receive([kind, ...fields]) {
    if (kind === "snapshot") {
      this.#predictor = new Predictor(this.#game.rules, this.#seats, fields[0], fields[1]);
      this.#promised = Math.max(...this.#seats.map((seat) => fields[1][seat]));
      this.focus = fields[2];
      this.#fresh = this.#awaitsStatus = true;
      if (this.#recovered === "yes") this.journal.mark(this.#promised);
      if (this.#recovered === "no") this.#askWhatArrived();
    } else if (kind === "away") {
      this.away = fields[0];
    } else if (kind === "status") {
      // Our pause may still be on its way, and nothing must be played behind the menu.
      this.#enter(fields[0] === "running" && this.#isHolding ? "paused" : fields[0]);
      [, this.#statusMatchMs, this.#statusServerMs] = fields;
      if (this.#fresh) this.#showStatusTime();
      this.#awaitsStatus = false;
    } else if (kind === "lineup") {
      this.onLineup();
    } else if (kind === "end") {
      this.ended = true;
    } else if (this.#predictor) {
      this.#update(this.#predictor, kind, fields);
    }
  }

  #askWhatArrived() {
    this.#recovered = this.#seats.length > 0 ? "asked" : "yes";
    if (this.#seats.length > 0) this.link.send(["recover"]);
    else this.#tellReadiness();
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
  #lose(code) {
    if (this.ended) return; // Play on, so that the last point is seen.
    this.away = [];
    this.#predictor = null;
    this.#measured = false;
    this.#recovered = "no";
    if (code === FINAL.replaced) this.#enter("replaced");
    else if (code === FINAL.full) this.#enter("full");
    else if (code === BUSY) this.#enter("busy");
    else if (code === FINAL.done) this.#enter("left");
    else this.#enter(code === FINAL.loggedOut ? "loggedOut" : "connecting");
  }
}
