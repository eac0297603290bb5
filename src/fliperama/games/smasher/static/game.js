// Rhythm Smasher, as the browser's platform sees it.

/** @import { Game } from "#arcade/match/game.js" */

import { needs } from "#arcade/needs.js";
import { Caller } from "./calls.js";
import { actionOf, actsOf } from "./controls.js";
import { Hud } from "./hud.js";
import { Moments } from "./moments.js";
import { bindPanel } from "./panel.js";
import * as rules from "./rules.js";
import { Scene } from "./scene.js";
import { Song } from "./song.js";
import { playSounds } from "./sounds.js";

/** @type {Game<rules.State>} */
export default {
  rules,
  unitsPerSecond: 1000,
  endingMs: 2_600,

  createScene({ surface, seats: [seat], speaker, hud }) {
    const moments = new Moments();
    const scene = new Scene(surface);
    const board = hud && new Hud(hud);
    const song = speaker ? new Song(speaker) : undefined;
    const caller = speaker && seat !== undefined ? new Caller(speaker) : undefined;
    if (speaker) bindPanel(speaker);
    return {
      timekeeper: song,
      obstacle: () => song?.obstacle ?? "",
      usesKey: (code) => actionOf(code) !== undefined,
      steer(reading, state) {
        if (!song || state.runs[seat].fate !== rules.PLAYING) return [];
        return actsOf(
          reading,
          seat,
          (ms) => song.at(ms),
          (point) => scene.laneAt(point),
        );
      },
      draw(frame, elapsedMs) {
        const moment = moments.take(frame, elapsedMs);
        song?.follow(moment);
        if (song && needs.byEar && !moment.ended) caller?.follow(moment, song.zeroS);
        if (speaker) playSounds(speaker, moment);
        scene.draw(moment);
        board?.show(moment, song?.silence ?? "");
      },
    };
  },
};
