// A simulated person at a phone, which runs the page's own client and rules.

/** @import { RaidClient } from "#arcade/raid/client.js" */

import { RaidPlayer } from "../../../src/fliperama/games/smasher/static/raid/player.js";
import { materialOf, stateOf } from "../../../src/fliperama/games/smasher/static/raid/run.js";
import { DEFEND } from "../../../src/fliperama/games/smasher/static/rules.js";
import { Link, monotonicMs } from "./link.js";
import { Visitor } from "./visitor.js";

const CLOCK_SAMPLE_MS = 1000;
const STALL_EVERY_MS = 15_000;

/**
 * @typedef {object} Plan
 * @property {string} name
 * @property {number} roundTripMs
 * @property {number} skill From 0 to 1.
 * @property {number} difficulty
 * @property {boolean} stalls Its link stops for 1 to 6 s, every 15 s or so.
 * @property {number} joinsAt For a latecomer, how far into the song, from 0 to 1.
 */

export class Phone {
  /** What the phone showed its player. @type {[time: number, kind: string, value: number][]} */
  decisions = [];
  /** When each input, as `time,value`, was written to the server. @type {Record<string, number>} */
  writtenAt = {};
  /** @type {number[]} */ clockErrorsMs = [];
  /** @type {{ client: RaidClient, player: RaidPlayer } | null} */ #page = null;
  /** @type {number[][]} */ #presses = [];
  /** The server's time at which the song's is 0. */ #originMs = Number.NaN;
  #nextSampleMs = 0;
  #nextStallMs;
  #random;

  /** @param {Plan} plan @param {() => number} random */
  constructor(plan, random) {
    this.plan = plan;
    this.#random = random;
    this.#nextStallMs = plan.stalls ? STALL_EVERY_MS * random() : Infinity;
    this.link = new Link(plan.roundTripMs, random);
    this.link.onWritten = (text) => {
      if (text.startsWith('["play"')) this.writtenAt[text.slice(8, -1)] = monotonicMs();
    };
    this.link.onDelivered = (text) => {
      if (!text.startsWith('["status","running"')) return;
      const [, , matchMs, serverMs] = JSON.parse(text);
      this.#originMs = serverMs - matchMs;
    };
  }

  get isIn() {
    return Boolean(this.#page?.player.run?.isIn);
  }

  get client() {
    return this.#page?.client;
  }

  /** @type {(origin: string, code: string) => Promise<void>} */
  async join(origin, code) {
    const visitor = new Visitor(origin, this.link);
    const { config, client } = await visitor.open(await visitor.join(code, this.plan.name));
    const player = new RaidPlayer(client, config.setup, config.seed);
    player.wanted = this.plan.difficulty;
    this.#plan(stateOf(materialOf(config.setup).charts[this.plan.difficulty], config.seed));
    this.#page = { client, player };
    client.socket.connect();
  }

  /** One frame. */
  step() {
    if (!this.#page || this.#page.client.ended) return;
    const [{ client, player }, nowMs] = [this.#page, performance.now()];
    client.keepTime(nowMs);
    const time = client.timeAt(nowMs);
    if (client.isRunning && time >= this.#nextSampleMs) {
      this.#nextSampleMs = time + CLOCK_SAMPLE_MS;
      this.clockErrorsMs.push(Math.abs(time - (monotonicMs() - this.#originMs)));
    }
    if (client.isRunning && time >= this.#nextStallMs) {
      this.#nextStallMs = time + STALL_EVERY_MS * (0.5 + this.#random());
      this.link.stall(1000 + 5000 * this.#random());
    }
    /** @type {[number, number][]} */
    const presses = [];
    while (client.isRunning && this.#presses[0]?.[0] <= time) {
      const [ms, key] = this.#presses.shift() ?? [];
      if (this.isIn && ms > time - 200) presses.push([nowMs - (time - ms), key]);
    }
    for (const { time, kind, value } of player.step(nowMs, presses)) {
      this.decisions.push([time, kind, value]);
    }
  }

  /** The same spread of players as in `bench.balance`. @param {ReturnType<typeof stateOf>} state */
  #plan({ notes, chart }) {
    const [random, { skill }] = [this.#random, this.plan];
    const gauss = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    this.#presses = [...notes, ...chart.attacks.map(([ms]) => [ms, DEFEND])]
      .filter(() => random() >= 0.2 * (1 - skill) ** 2)
      .map(([ms, key]) => [ms + (80 - 60 * skill) * gauss(), key])
      .sort((a, b) => a[0] - b[0]);
  }
}
