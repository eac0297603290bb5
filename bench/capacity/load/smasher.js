// The two simulated players of a Smasher duel. They press every note, a little early or late.

/** @import { Act } from "#arcade/match/game.js" */

import * as rules from "../../../src/fliperama/games/smasher/static/rules.js";
import { silentSong } from "../../silent-song.js";
import { Client } from "./client.js";
import { Match } from "./match.js";
import { crowd } from "./tally.js";

const FRAME_MS = 1000 / 60;
const SPREAD_MS = 50;

export class SmasherDuel extends Match {
  /** @param {string[]} urls */
  async open(urls) {
    this.seats = await Promise.all(urls.map((url, seat) => this.#sit(url, seat)));
    return this;
  }

  /** @type {(url: string, seat: number) => Promise<this["seats"][number]>} */
  async #sit(url, seat) {
    const place = { url, seats: [seat], timekeeper: silentSong() };
    const heard = (/** @type {any[]} */ message) => this.#hear(seat, message);
    const client = new Client({ rules, unitsPerSecond: 1000 }, place, heard, () =>
      this.closed(client.match.ended),
    );
    await client.opened;
    let [note, errorMs] = [0, 0];
    /** @type {(state: rules.State, time: number) => Act[]} */
    const steer = ({ notes }, time) => {
      if (note >= notes.length || notes[note][0] + errorMs > time) return [];
      const lane = notes[note++][1];
      errorMs = (2 * Math.random() - 1) * SPREAD_MS;
      this.sent(seat, lane);
      return [[seat, lane, time]];
    };
    const frames = setInterval(() => {
      if (this.isOver) clearInterval(frames);
      else client.match.step(performance.now(), steer);
    }, FRAME_MS);
    return { bytesRead: () => client.bytesRead };
  }

  /** @type {(seat: number, message: any[]) => void} */
  #hear(seat, [kind, ...fields]) {
    if (kind === "ack") this.acknowledged(seat, fields[3]);
    if (kind === "relay") this.relayed(seat, fields[2]);
    if (kind === "verdict") this.decidedAt = performance.now();
    if (kind === "dropped") crowd.tally.faults++;
  }
}
