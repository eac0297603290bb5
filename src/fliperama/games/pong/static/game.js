// Pong, as the browser's platform sees it.

/** @import { Game } from "#arcade/match/game.js" */

import { needs } from "#arcade/accessibility.js";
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
    const picture = new ViewModel(seats);
    const scene = new Scene(surface, court, seats);
    const controls = new Controls(seats, (point) => court.locate(point));
    const board = hud && new Hud(hud);
    const guide = speaker && seats.length > 0 ? new AudioGuide(speaker, seats) : null;
    if (hud) bindKeymap(keymap);
    return {
      usesKey: (code) => seats.length > 0 && keymap.actionOf(code) !== undefined,
      steer: (reading, state, time) => controls.steer(reading, state, time),
      draw(frame, elapsedMs) {
        const shot = picture.take(frame);
        if (speaker) playSounds(speaker, shot, seats);
        if (needs.byEar) guide?.follow(frame);
        scene.draw(shot, elapsedMs / 1000);
        board?.show(shot);
      },
    };
  },
};
