// Players on the real client code, whose links are cut as ordered. Prints what each of them saw.

import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import NodeSocket from "ws";
import { MatchClient } from "#arcade/match/client.js";
import { silentSong } from "../../silent-song.js";
import { BreakableLink } from "./link.js";
import { PongPerformer, SmasherPerformer } from "./performers.js";

const FRAME_MS = 1000 / 60;
const TICKET_TIMEOUT_MS = 5000;
const RELOAD_MS = 1000;
const POLL_MS = 50;

/**
 * @typedef {object} Cut As `plan.py` describes it.
 * @property {number} delay
 * @property {number} stallMs
 * @property {import("./link.js").Direction[]} directions
 * @property {"resume" | "relapse" | "reset" | "silent_reset" | "reload"} ending
 *
 * @typedef {{ game: string, matchId: string, seat: number, solo: boolean, cookie: string,
 *   silenceMs: number, roundTripMs: number, cuts: Cut[] }} Order
 */

class Player {
  /** The match time on the screen as each cut began. @type {number[]} */ cutAt = [];
  /** @type {MatchClient<any> | null} Null during a reload. */ client = null;
  /** @type {NodeSocket | null} */ #socket = null;
  /** @type {import("#arcade/match/game.js").Frame<any> | null} */ #frame = null;
  #port = 0;
  #order;
  #link;

  /**
   * @param {Order} order
   * @param {number} serverPort
   */
  constructor(order, serverPort) {
    this.#order = order;
    this.#link = new BreakableLink(serverPort, order.roundTripMs);
    /** @type {any} */
    this.performer = new (order.game === "pong" ? PongPerformer : SmasherPerformer)(order.seat);
  }

  async play() {
    this.#port = await this.#link.listen();
    this.#loadPage(null);
    for (const cut of this.#order.cuts) {
      await this.#until(() => this.client?.phase === "running");
      const since = this.cutAt.at(-1) ?? 0;
      const isDue = () =>
        this.#frame?.playing && this.performer.isDue(this.#frame, cut.delay, since);
      if (cut.delay > 0) await this.#until(isDue);
      if (this.client?.ended) break;
      await this.#suffer(cut);
      if (cut.delay > 0) await this.#until(() => this.performer.hasPlayedSince(this.cutAt.at(-1)));
    }
    this.performer.isDone = true;
    await this.#until(() => false);
  }

  draw() {
    const steer = this.performer.steer.bind(this.performer);
    this.#frame = this.client?.step(performance.now(), steer) ?? null;
    if (this.#frame) this.performer.watch(this.#frame);
  }

  /** Gives up when the match ends. @param {() => boolean} condition */
  async #until(condition) {
    while (!condition() && !this.client?.ended) await sleep(POLL_MS);
  }

  /** @param {Cut} cut */
  async #suffer({ stallMs, directions, ending }) {
    this.cutAt.push(this.#frame?.time ?? this.cutAt.at(-1) ?? 0);
    this.#link.stall(...directions);
    await sleep(stallMs);
    if (ending === "relapse") {
      this.#link.trickle();
      await sleep(stallMs);
    } else if (ending !== "resume") this.#link.reset(ending !== "silent_reset");
    this.#link.stall();
    if (ending !== "reload") return;
    const stored = JSON.stringify({ journal: this.client?.journal });
    this.client = this.#frame = null;
    this.#socket?.terminate();
    await sleep(RELOAD_MS);
    this.#loadPage(JSON.parse(stored).journal);
  }

  /** @param {any} journal All that outlives a page. */
  #loadPage(journal) {
    const { game, seat, solo, silenceMs } = this.#order;
    const timekeeper = game === "smasher" ? silentSong() : undefined;
    /** @type {() => Promise<any>} */
    const open = async () => {
      const url = this.client === client && (await this.#socketUrl());
      if (!url || this.client !== client) return null;
      this.#socket = new NodeSocket(url);
      return this.#socket;
    };
    const options = { seats: [seat], solo, silenceMs, timekeeper, journal, open };
    const client = new MatchClient(this.performer.game, options);
    this.client = client;
    client.socket.connect();
  }

  async #socketUrl() {
    const [{ matchId, cookie }, host] = [this.#order, `127.0.0.1:${this.#port}`];
    const response = await fetch(`http://${host}/m/${matchId}/ticket/`, {
      headers: { cookie },
      signal: AbortSignal.timeout(TICKET_TIMEOUT_MS),
    });
    return `ws://${host}/play/${matchId}?ticket=${(await response.json()).ticket}`;
  }
}

const { port, orders } = /** @type {{ port: number, orders: Order[] }} */ (
  await json(process.stdin)
);
const players = orders.map((order) => new Player(order, port));
setInterval(() => {
  for (const player of players) player.draw();
}, FRAME_MS);
await Promise.all(players.map((player) => player.play()));
const report = players.map(({ performer, cutAt }) => ({ saw: performer.saw, cutAt }));
process.stdout.write(JSON.stringify(report), () => process.exit());
