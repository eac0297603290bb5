// Seats the simulated players at the Channels consumer, which sends the whole state each tick.

/** @import { Driver, Ears, Seat } from "../../capacity/load/driver.js" */

import { randomUUID } from "node:crypto";
import { connect } from "../link.js";

/** @type {Driver} */
export async function openMatch(address, ears) {
  const url = `ws://${address}/${randomUUID()}`;
  return [await sit(url, 0, ears[0]), await sit(url, 1, ears[1])];
}

/** @type {(url: string, seat: number, ears: Ears) => Promise<Seat>} */
async function sit(url, seat, ears) {
  /** @type {number | null} */
  let aim = null;
  let known = [null, null];
  let [hasBegun, returns, points] = [false, 0, 0];
  const link = await connect(url, ears, ([targets, allReturns, score, guard, height]) => {
    hasBegun = true;
    aim = guard === seat ? height : null;
    if (targets[seat] !== known[seat]) ears.acknowledged(targets[seat]);
    if (targets[1 - seat] !== known[1 - seat]) ears.relayed(targets[1 - seat]);
    known = targets;
    for (; returns < allReturns; returns++) ears.decided("return");
    for (; points < score[0] + score[1]; points++) ears.decided("point");
  });
  return {
    move(target) {
      if (hasBegun) link.send(target);
      return hasBegun;
    },
    aim: () => aim,
    bytesRead: link.bytesRead,
    leave: link.leave,
  };
}
