// What the Colyseus rooms and their drivers say. A numbered message is shorter than a named one.

export const MOVE = 0;
export const ACK = 1;
export const RELAY = 2;
export const BEGIN = 3;
export const VERDICT = 4;

/** The code with which a room closes its sockets when the match has been won. */
export const OVER = 4100;

/** The fields of the state, by seat. */
export const HEIGHTS = /** @type {const} */ (["leftY", "rightY"]);
export const TARGETS = /** @type {const} */ (["leftTarget", "rightTarget"]);
export const POINTS = /** @type {const} */ (["leftPoints", "rightPoints"]);
