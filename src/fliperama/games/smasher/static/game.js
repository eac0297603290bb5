// Rhythm Smasher's entry point in the browser: it connects the rules, song, scene, sounds and HUD.

/** @import { Game } from "#arcade/match/game.js" */

import { accessibility } from "#arcade/accessibility.js";
import { AudioGuide } from "./audio-guide.js";
import { actionOf, Controls } from "./controls.js";
import { Encore } from "./encore.js";
import { Ghost } from "./ghost.js";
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
    const isPlayed = seat !== undefined;
    const viewModel = new ViewModel();
    const scene = new Scene(surface, { isWatched: !isPlayed });
    const controls = new Controls((point) => scene.laneAt(point));
    const scoreboard = hud && new Hud(hud);
    const song = speaker ? new SongPlayer(speaker) : undefined;
    const audioGuide = speaker && isPlayed ? new AudioGuide(speaker) : undefined;
    const ghost = isPlayed ? new Ghost() : undefined;
    /** @type {Encore | null} */
    let encore = null;
    let lanes = 3;
    if (speaker) bindSettingsPanel(speaker);
    return {
      timekeeper: song,
      obstacle: () => song?.obstacle ?? "",
      usesKey: (code) => actionOf(code, lanes) !== undefined,
      isLingering: () => encore?.isOn ?? false,
      steer(reading, state) {
        if (!song) return [];
        const inputs = controls.read(reading, state.chart);
        for (const [pageMs, value] of inputs) encore?.press(Math.round(song.at(pageMs)), value);
        if (state.runs[seat].fate !== rules.PLAYING) return [];
        return inputs.map(([pageMs, value]) => [seat, value, Math.round(song.at(pageMs))]);
      },
      draw(frame, elapsedMs) {
        const { predicted: state, time } = frame;
        const hasWon =
          isPlayed && state.runs.length === 1 && state.runs[0].fate === rules.BOSS_DOWN;
        encore = hasWon ? (encore ?? new Encore(state)) : null;
        lanes = state.chart.lanes;
        const view = viewModel.update(frame, elapsedMs, encore);
        view.ghost = ghost?.at(state, time) ?? null;
        const isOver = view.ended && !encore?.isOn;
        song?.follow({ ...view, ended: isOver });
        if (song && accessibility.byEar && !isOver) audioGuide?.follow(view, song.zeroS);
        if (speaker) playSounds(speaker, view);
        scene.draw(view);
        scoreboard?.show(view, song?.silenceReason ?? "");
      },
    };
  },
};
