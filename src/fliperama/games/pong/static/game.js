// Pong's entry point in the browser: it connects the rules, controls, scene, sounds and HUD.

/** @import { Game } from "#arcade/match/game.js" */

import { accessibility } from "#arcade/accessibility.js";
import { bindKeymap } from "#arcade/keymap-panel.js";
import { AudioGuide } from "./audio-guide.js";
import { Controls, keymap } from "./controls.js";
import { Court } from "./court.js";
import { Hud } from "./hud.js";
import * as rules from "./rules.js";
import { Scene } from "./scene.js";
import { playSounds } from "./sounds.js";
import { ViewModel } from "./view-model.js";

/** @type {Game<rules.State>} */
export default {
  rules,
  unitsPerSecond: rules.TICKS_PER_SECOND,
  endingMs: 1_200,

  createScene({ surface, seats, speaker, hud }) {
    const court = new Court(surface, seats);
    const viewModel = new ViewModel(seats);
    const scene = new Scene(surface, court, seats);
    const controls = new Controls(seats, (point) => court.locate(point));
    const scoreboard = hud && new Hud(hud);
    const audioGuide = speaker && seats.length > 0 ? new AudioGuide(speaker, seats) : null;
    if (hud) bindKeymap(keymap);
    return {
      usesKey: (code) => seats.length > 0 && keymap.actionOf(code) !== undefined,
      steer: (reading, state, time) => controls.steer(reading, state, time),
      draw(frame, elapsedMs) {
        const view = viewModel.update(frame);
        if (speaker) playSounds(speaker, view, seats);
        if (accessibility.byEar) audioGuide?.follow(frame);
        scene.draw(view, elapsedMs / 1000);
        scoreboard?.show(view);
      },
    };
  },
};
