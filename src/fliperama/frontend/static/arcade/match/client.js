// One browser's part in a match: it follows the server, keeps time, and sends stamped inputs.
// Nothing here touches the page, so the benchmark runs this very code in Node.

/** @import { Frame, Game, Input, Steer } from "./game.js" */

import { FINAL, Link } from "./link.js";
import { Predictor } from "./predictor.js";

const OLDEST_STAMP_MS = 34;
const LONGEST_SOLO_FRAME_MS = 100;
const SOLO_CATCH_UP = 1.02;
const SOLO_LEAD_MS = 250;

/**
 * @typedef {"connecting" | "waiting" | "paused" | "running" | "replaced" | "loggedOut"} Phase
 */

/** @template State */
export class MatchClient {
  /** @type {Phase} */ phase = "connecting";
  /** Whether the outcome is stored. */
  ended = false;
  /** @type {Predictor<State> | null} */ #predictor = null;
  /** @type {number | null} */ #statusServerMs = null;
  #statusMatchMs = 0;
  #matchMs = 0;
  #frameAtMs = 0;
  #fresh = true;
  #measured = false;
  #wanted = true;
  /** Whether the player has asked to leave. */
  leaving = false;
  #sequence = 0;
  #lateness = 0;
  #game;
  #seats;
  #solo;

  /**
   * @param {Pick<Game<State>, "rules" | "unitsPerSecond">} game
   * @param {{ seats: number[], solo: boolean, open: () => Promise<WebSocket | null> }} options
   *   A solo match has no other socket to keep up with.
   */
  constructor(game, { seats, solo, open }) {
    this.#game = game;
    this.#seats = seats;
    this.#solo = solo;
    this.link = new Link(open, {
      received: (message) => this.#receive(message),
      measured: () => {
        this.#measured = true;
        this.#tellReadiness();
      },
      lost: (code) => this.#lose(code),
    });
  }

  /** Say whether the player is there to play. Saying no pauses a solo match. @param {boolean} is */
  setReady(is) {
    if (is === this.#wanted) return;
    this.#wanted = is;
    if (!is && this.#solo && this.phase === "running") {
      this.link.send(["mark", Math.floor(this.#time)]);
      this.phase = "paused";
    }
    this.#tellReadiness();
  }

  /** Said again on every new socket, since the present one may be dead without our knowing. */
  leave() {
    this.leaving = true;
    return this.link.send(["leave"]);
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
    if (!predictor || this.phase === "connecting") return null;
    const playing = this.phase === "running" && this.remainingMs(nowMs) === 0;
    const before = this.#time;
    if (playing) this.#matchMs = Math.max(this.#matchMs, this.#nextMatchMs(nowMs, predictor));
    this.#frameAtMs = nowMs;
    const time = this.#time;
    if (playing) {
      // Stamped at the frame that the player was looking at, so that it shows on this one.
      const stamp = Math.floor(Math.max(before, time - this.#toUnits(OLDEST_STAMP_MS)));
      for (const [seat, value] of steer(predictor.predicted, time)) {
        this.#act([seat, stamp, value], predictor);
      }
    }
    const { decided, foreseen } = predictor.advance(Math.floor(time));
    if (foreseen.length > 0) this.link.send(["mark", Math.floor(time)]);
    const { confirmed, predicted } = predictor;
    const [fresh, lateness] = [this.#fresh, this.#lateness];
    this.#fresh = false;
    return { time, playing, fresh, confirmed, predicted, decided, foreseen, lateness };
  }

  get #time() {
    return this.#toUnits(this.#matchMs) + 1e-6; // A whole tick stays whole through milliseconds.
  }

  /** @param {number} ms */
  #toUnits(ms) {
    return (ms * this.#game.unitsPerSecond) / 1000;
  }

  /** @type {(nowMs: number, predictor: Predictor<State>) => number} */
  #nextMatchMs(nowMs, { predicted, frontiers }) {
    const serverMs = this.#statusMatchMs + this.link.clock.at(nowMs) - (this.#statusServerMs ?? 0);
    if (!this.#solo) return serverMs;
    // Alone, a slow frame or a late verdict stalls the game instead of skipping part of it.
    const elapsedMs = Math.min(nowMs - this.#frameAtMs, LONGEST_SOLO_FRAME_MS);
    const limitsMs = frontiers.map((_, seat) => {
      const wake = this.#game.rules.nextWake(predicted, seat) ?? Infinity;
      return (wake * 1000) / this.#game.unitsPerSecond + SOLO_LEAD_MS;
    });
    return Math.min(serverMs, this.#matchMs + elapsedMs * SOLO_CATCH_UP, ...limitsMs);
  }

  /** @type {(input: Input, predictor: Predictor<State>) => void} */
  #act(input, predictor) {
    const sequence = this.#sequence++;
    if (this.link.send(["act", sequence, ...input])) predictor.expect(sequence, input);
  }

  #tellReadiness() {
    if (this.leaving) this.leave();
    else if (this.#measured) this.link.send([this.#wanted ? "ready" : "pause"]);
  }

  /** @param {any[]} message */
  #receive([kind, ...fields]) {
    if (kind === "snapshot") {
      this.#predictor = new Predictor(this.#game.rules, this.#seats, fields[0], fields[1]);
      this.#fresh = true;
    } else if (kind === "status") {
      [this.phase, this.#statusMatchMs, this.#statusServerMs] = fields;
      if (this.#fresh) this.#matchMs = this.#statusMatchMs;
    } else if (kind === "end") {
      this.ended = true;
    } else if (this.#predictor) {
      this.#update(this.#predictor, kind, fields);
    }
  }

  /** @type {(predictor: Predictor<State>, kind: string, fields: any[]) => void} */
  #update(predictor, kind, fields) {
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
    this.#predictor = null;
    this.#measured = false;
    if (code === FINAL.replaced) this.phase = "replaced";
    else this.phase = code === FINAL.loggedOut ? "loggedOut" : "connecting";
  }
}
