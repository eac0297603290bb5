// Pong's entry point in the browser: it connects the rules, controls, scene, sounds and HUD.

/** @import { Game } from "#arcade/match/game.js" */
/** @import * as rules from "./rules.js" */

import { accessibility } from "#arcade/accessibility.js";
import { bindKeymap } from "#arcade/keymap-panel.js";
import { ArcadeScene } from "./arcade/scene.js";
import { asSeen } from "./arcade/view-model.js";
import { AudioGuide } from "./audio-guide.js";
import { Controls, FIRST_BUTTON_ACTION, keymap } from "./controls.js";
import { Court } from "./court.js";
import demo from "./demo.js";
import { Hud } from "./hud.js";
import { Scene } from "./scene.js";
import { playSounds } from "./sounds.js";
import { ViewModel } from "./view-model.js";

/** @type {Game<rules.State>} */
export default {
  ...demo,

  createScene(stage) {
    const { surface, seats, speaker, hud } = stage;
    const court = new Court(surface, seats);
    const viewModel = new ViewModel(seats, asSeen);
    const scene = new Scene(surface, court, seats);
    const controls = new Controls(seats, (point) => court.locate(point));
    const scoreboard = hud && new Hud(hud);
    const audioGuide = speaker && seats.length > 0 ? new AudioGuide(speaker, seats) : null;
    if (hud) bindKeymap(keymap);
    /** @type {ArcadeScene | undefined} */
    let arcade;

    /** The first state says which rules these are. @param {rules.State} state */
    function arcadeOf(state) {
      if (state.arcade) arcade ??= new ArcadeScene(stage, court, scene.sparks, state.arcade);
      return arcade;
    }
    return {
      usesKey(code) {
        const action = seats.length > 0 ? keymap.actionOf(code) : undefined;
        return action !== undefined && (action < FIRST_BUTTON_ACTION || arcade !== undefined);
      },
      steer(reading, state, time) {
        const presses = arcadeOf(state)?.button.read(reading, time) ?? [];
        return [...controls.steer(reading, state, time), ...presses];
      },
      draw(frame, elapsedMs) {
        const [view, seconds] = [viewModel.update(frame), elapsedMs / 1000];
        const layer = arcadeOf(frame.predicted)?.update(frame, view, seconds);
        if (speaker) playSounds(speaker, view, seats);
        if (accessibility.byEar) audioGuide?.follow(frame);
        scene.draw(view, seconds, layer);
        scoreboard?.show(view);
      },
    };
  },
};
