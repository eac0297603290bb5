// Rhythm Smasher's entry point in the browser: it connects the rules, song, scene, sounds and HUD.

/** @import { Game } from "#arcade/match/game.js" */

import { accessibility } from "#arcade/accessibility.js";
import { AudioGuide } from "./audio-guide.js";
import { actionOf, actsOf } from "./controls.js";
import { Hud } from "./hud.js";
import * as rules from "./rules.js";
import { Scene } from "./scene.js";
import { bindSettingsPanel } from "./settings-panel.js";
import { SongPlayer } from "./song-player.js";
import { playSounds } from "./sounds.js";
import { ViewModel } from "./view-model.js";

/** @type {Game<rules.State>} */
export default {
  rules,
  unitsPerSecond: 1000,
  endingMs: 2_600,

  createScene({ surface, seats: [seat], speaker, hud }) {
    const viewModel = new ViewModel();
    const scene = new Scene(surface, { isWatched: seat === undefined });
    const scoreboard = hud && new Hud(hud);
    const song = speaker ? new SongPlayer(speaker) : undefined;
    const audioGuide = speaker && seat !== undefined ? new AudioGuide(speaker) : undefined;
    if (speaker) bindSettingsPanel(speaker);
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
        const view = viewModel.update(frame, elapsedMs);
        song?.follow(view);
        if (song && accessibility.byEar && !view.ended) audioGuide?.follow(view, song.zeroS);
        if (speaker) playSounds(speaker, view);
        scene.draw(view);
        scoreboard?.show(view, song?.silenceReason ?? "");
      },
    };
  },
};
