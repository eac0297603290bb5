// What a player needs of every game: colours, stillness, guidance by sound, and quiet keys.

import { loadSetting, saveSetting } from "./settings.js";

export const needs = {
  /** `system`, `usual`, `contrast` or `colour-blind`. */
  palette: loadSetting("palette", "system"),
  /** `system`, `reduced` or `full`. */
  motion: loadSetting("motion", "system"),
  byEar: loadSetting("byEar", false),
  shortcuts: loadSetting("shortcuts", true),
};

/** @type {(name: string, value: string | boolean) => void} */
export function need(name, value) {
  Object.assign(needs, { [name]: value });
  saveSetting(name, value);
}
