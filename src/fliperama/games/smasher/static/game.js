// Rhythm Smasher, as the browser's platform sees it.

/** @import { Game } from "#arcade/match/game.js" */

import { needs } from "#arcade/accessibility.js";
import { AudioGuide } from "./audio-guide.js";
import { actionOf, actsOf } from "./controls.js";
import { Hud } from "./hud.js";
import * as rules from "./rules.js";
import { Scene } from "./scene.js";
import { bindPanel } from "./settings-panel.js";
import { SongPlayer } from "./song-player.js";
import { playSounds } from "./sounds.js";
import { ViewModel } from "./view-model.js";

/** @type {Game<rules.State>} */
export default {
  rules,
  unitsPerSecond: 1000,
  endingMs: 2_600,

  createScene({ surface, seats: [seat], speaker, hud }) {
    const moments = new ViewModel();
    const scene = new Scene(surface);
    const board = hud && new Hud(hud);
    const song = speaker ? new SongPlayer(speaker) : undefined;
    const caller = speaker && seat !== undefined ? new AudioGuide(speaker) : undefined;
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
