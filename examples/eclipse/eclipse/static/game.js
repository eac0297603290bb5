// Eclipse's entry point in the browser: it reads presses, plays sounds and announces the score.

/** @import { Game } from "#arcade/match/game.js" */

import { setText } from "#arcade/dom.js";
import * as rules from "./rules.js";
import { drawSky } from "./sky.js";

const KEYS = ["Space", "KeyA", "KeyL", "Pad0", "Pad1", "Canvas"];
/** Three ticks lead to each eclipse, which falls where a fourth would. */
const TICKS_MS = [-1200, -800, -400];

/** @type {Game<rules.State>} */
export default {
  rules,
  unitsPerSecond: 1000,
  endingMs: 600,

  createScene({ surface, seats, speaker, hud }) {
    let before = 0;
    return {
      steer: ({ presses }) =>
        presses
          .filter(({ code }) => KEYS.includes(code))
          .map(({ code, at }) => {
            const isRight = at ? at.x > surface.width / 2 : ["KeyL", "Pad1"].includes(code);
            return [seats[isRight ? seats.length - 1 : 0], 0];
          }),

      draw({ time, fresh, predicted, confirmed, decided }) {
        const isNow = (/** @type {number} */ ms) => !fresh && before < ms && ms <= time;
        if (predicted.eclipses.some((ms) => TICKS_MS.some((lead) => isNow(ms + lead)))) {
          speaker?.play({ wave: "triangle", hz: 440, seconds: 0.1, gain: 0.4 });
        }
        for (const { seat, value } of decided) {
          const pan = seat - 0.5;
          speaker?.play({ wave: "square", hz: 220 + 6.6 * value, seconds: 0.3, gain: 0.15, pan });
        }
        const totals = confirmed.scores.map(rules.sum);
        hud?.root.querySelectorAll(".side-score").forEach((score, seat) => {
          setText(score, totals[seat]);
        });
        if (decided.length > 0) {
          hud?.announce(hud.names.map((name, seat) => `${name}: ${totals[seat]}`).join(", "));
        }
        drawSky(surface, predicted, time);
        before = time;
      },
    };
  },
};
