// A plain WebSocket to a peer, for the drivers that need no client library.

/** @import { Ears } from "../capacity/load/driver.js" */

import { once } from "node:events";
import { WebSocket } from "ws";

const OVER = 4100;

/**
 * @param {string} url
 * @param {Ears} ears
 * @param {(message: any) => void} hear Is given each frame, parsed as JSON.
 */
export async function connect(url, ears, hear) {
  const socket = new WebSocket(url, { perMessageDeflate: false, skipUTF8Validation: true });
  const upgraded = once(socket, "upgrade");
  socket.on("message", (frame) => hear(JSON.parse(frame.toString())));
  const [[response]] = await Promise.all([upgraded, once(socket, "open")]);
  const link = response.socket;
  socket.on("error", () => {}); // A close follows.
  socket.on("close", (code) => ears.closed(code === OVER));
  return {
    /** @param {unknown} message */
    send: (message) => socket.send(JSON.stringify(message)),
    bytesRead: () => link.bytesRead,
    leave: () => socket.removeAllListeners("close").close(),
  };
}
