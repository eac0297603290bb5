// The browser's match client on a Node socket, with a callback after each message that it handles.

/** @import { Game, Timekeeper } from "#arcade/match/game.js" */

import NodeSocket from "ws";
import { MatchClient } from "#arcade/match/client.js";

const SILENCE_MS = 10_000;

/** @template State */
export class Client {
  #socket;
  /** @type {import("node:net").Socket | undefined} */ #stream;

  /**
   * @param {Pick<Game<State>, "rules" | "unitsPerSecond">} game
   * @param {{ url: string, seats: number[], timekeeper?: Timekeeper }} place
   * @param {(message: any[]) => void} heard
   * @param {() => void} closed
   */
  constructor(game, { url, seats, timekeeper }, heard, closed) {
    const socket = new NodeSocket(url, { perMessageDeflate: false, skipUTF8Validation: true });
    this.#socket = socket;
    socket.on("upgrade", (response) => {
      this.#stream = response.socket;
    });
    const opening = new Promise((resolve, reject) =>
      socket.on("open", resolve).on("error", reject),
    );
    // The client gets the socket before it opens, or it would miss a snapshot that comes at once.
    /** @type {any[]} */
    const tries = [socket]; // A lost link is a fault to report, so it is never opened again.
    const open = async () => tries.pop() ?? null;
    const options = { seats, solo: false, open, timekeeper, silenceMs: SILENCE_MS };
    this.match = new MatchClient(game, options);
    this.opened = Promise.all([opening, this.match.socket.connect()]).then(() => {
      socket.on("message", (data) => heard(JSON.parse(String(data)))).on("close", closed);
    });
  }

  get bytesRead() {
    return this.#stream?.bytesRead ?? 0;
  }

  leave() {
    this.match.leave();
    this.#socket.close();
  }
}
