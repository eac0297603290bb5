// The driver for Fliperama. It pings, stamps and marks as a browser does, with the same code,
// but runs a frame only when there is something to do in it.

/** @import { Driver, Ears, Seat } from "./driver.js" */

import { isSmash } from "../../../src/fliperama/games/pong/static/arcade/shots.js";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";
import { Client } from "./client.js";
import { noteSent } from "./spectators.js";

const PONG = { rules, unitsPerSecond: rules.TICKS_PER_SECOND };

/** An address is the two sockets' URLs, with their tickets. @type {Driver} */
export function openMatch(urls, ears) {
  return Promise.all(ears.map((pair, seat) => sit(urls[seat], seat, pair)));
}

/** @type {(url: string, seat: number, ears: Ears) => Promise<Seat>} */
async function sit(url, seat, ears) {
  /** @type {rules.State | null} */ let state = null;
  /** @type {NodeJS.Timeout | undefined} */ let alarm;

  /** @param {number} [target] */
  function frame(target) {
    const shown = client.match.step(performance.now(), (now) => {
      if (target === undefined) return [];
      return (wantsButton(now, seat) ? [target, rules.BUTTON] : [target]).map((v) => [seat, v]);
    });
    if (!shown) return false;
    state = shown.predicted;
    for (const { kind } of shown.decided) ears.decided(kind);
    const ticks = rules.crossingTick(shown.confirmed.ball) - shown.time;
    if (!alarm && shown.playing && ticks > 0) {
      alarm = setTimeout(atCrossing, (ticks * 1000) / rules.TICKS_PER_SECOND + 1);
    }
    return shown.playing;
  }

  function atCrossing() {
    alarm = undefined;
    frame();
  }

  /** @param {any[]} message */
  function heard(message) {
    if (message.at(-1) === rules.BUTTON || message[4] === rules.BUTTON) return; // Not timed.
    if (message[0] === "ack") ears.acknowledged(message[4]);
    else if (message[0] === "relay") ears.relayed(message[3]);
    else if (message[0] === "verdict") frame();
  }

  const client = new Client(PONG, { url, seats: [seat] }, heard, () => {
    ears.closed(client.match.ended);
  });
  await client.opened;
  return {
    move(target) {
      noteSent(url, target);
      return frame(target);
    },
    aim() {
      if (!state || rules.defender(state) !== seat) return null;
      return rules.ballY(state.ball, rules.crossingTick(state.ball));
    },
    bytesRead: () => client.bytesRead,
    leave: () => client.leave(),
  };
}

/**
 * Under Arcade rules a player smashes whenever they can, and tries to counter.
 * @type {(state: rules.State, seat: number) => boolean}
 */
function wantsButton(state, seat) {
  const { arcade } = state;
  if (!arcade || rules.defender(state) !== seat || arcade.kits[seat].presses.length) return false;
  return arcade.kits[seat].meter === arcade.terms.meter || isSmash(arcade.flight);
}
