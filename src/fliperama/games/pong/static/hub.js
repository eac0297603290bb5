// The game's own page, where the keys can be set before a match.

import { bindKeymap } from "#arcade/keymap-panel.js";
import { keymap } from "./controls.js";

bindKeymap(keymap);
