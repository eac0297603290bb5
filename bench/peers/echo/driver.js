// Sends the echo server frames like the arcade's inputs. Nothing is relayed or decided.

/** @import { Driver, Ears, Seat } from "../../capacity/load/driver.js" */

import { connect } from "../link.js";

/** @type {Driver} */
export function openMatch(address, ears) {
  return Promise.all(ears.map((own, seat) => sit(address, seat, own)));
}

/** @type {(address: string, seat: number, ears: Ears) => Promise<Seat>} */
async function sit(address, seat, ears) {
  const link = await connect(`ws://${address}/`, ears, (act) => ears.acknowledged(act[4]));
  const beganAt = performance.now();
  let sequence = 0;
  return {
    move(target) {
      const tick = Math.floor(((performance.now() - beganAt) * 60) / 1000);
      link.send(["act", ++sequence, seat, tick, target]);
      return true;
    },
    aim: () => null,
    bytesRead: link.bytesRead,
    leave: link.leave,
  };
}
