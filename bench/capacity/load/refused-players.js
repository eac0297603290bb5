// Players whose match a full node will not take. They try again as often as a browser does.

import NodeSocket from "ws";
import { BUSY, busyRetryMs } from "#arcade/match/socket.js";
import { crowd } from "./tally.js";

/** @param {string} url */
export function keepRetrying(url) {
  setTimeout(() => {
    const socket = new NodeSocket(url).on("error", () => crowd.tally.faults++);
    socket.on("close", (code) => {
      if (code !== BUSY) return;
      crowd.tally.refused++;
      keepRetrying(url);
    });
  }, busyRetryMs());
}
