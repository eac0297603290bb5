// Keeps a page current: each update becomes a `live` event, on which htmx fetches again.

import { socketUrl } from "./dom.js";

const LONGEST_WAIT_MS = 5000;

/** @type {Set<string>} */
const followed = new Set();

/** @param {string} ticket */
export function follow(ticket) {
  if (followed.has(ticket)) return;
  followed.add(ticket);
  connect(ticket, 250);
}

/** @type {(ticket: string, waitMs: number) => void} */
function connect(ticket, waitMs) {
  const socket = new WebSocket(socketUrl("/live", ticket));
  let nextWaitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
  socket.onmessage = () => {
    nextWaitMs = 250;
    document.body.dispatchEvent(new Event("live"));
  };
  socket.onclose = () => setTimeout(() => connect(ticket, nextWaitMs), nextWaitMs);
}
