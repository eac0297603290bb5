// What the simulated players need of a Pong server. Each server has a driver that gives them it.

/**
 * What a driver tells a player. Inputs are known by their target, which differs from one to the
 * next. A server that sends only the latest target has thereby answered the earlier ones too.
 * @typedef {object} Ears
 * @property {(target: number) => void} acknowledged The server has shown the player's own input.
 * @property {(target: number) => void} relayed The server has shown the opponent's input.
 * @property {(kind: string) => void} decided A "return" or a "point", by either seat.
 * @property {(isOver: boolean) => void} closed The match has ended, or else the link is lost.
 */

/**
 * @typedef {object} Seat
 * @property {(target: number) => boolean} move Returns false, sending nothing, before play begins.
 * @property {() => number | null} aim The height at which the ball will reach this seat's line,
 *   or null while it flies away.
 * @property {() => number} bytesRead From the socket, with the WebSocket's framing.
 * @property {() => void} leave
 */

/**
 * Connects the two players of a match to 21 points at the normal speed.
 * @typedef {(address: any, ears: Ears[]) => Promise<Seat[]>} Driver
 */

export {};
