// As much of Pong as the home page's demo needs: Classic, with no controls and no sound.

/** @import { Game } from "#arcade/match/game.js" */

import { Court } from "./court.js";
import * as rules from "./rules.js";
import { Scene } from "./scene.js";
import { ViewModel } from "./view-model.js";

/** @type {Game<rules.State>} */
export default {
  rules,
  unitsPerSecond: rules.TICKS_PER_SECOND,
  endingMs: 1_200,

  createScene({ surface }) {
    const [viewModel, scene] = [new ViewModel([]), new Scene(surface, new Court(surface, []), [])];
    return { steer: () => [], draw: (frame, ms) => scene.draw(viewModel.update(frame), ms / 1000) };
  },
};
