// The accessibility settings of all games: palette, reduced motion, audio guides and shortcuts.

import { loadSetting, saveSetting } from "./settings.js";

export const accessibility = {
  /** `system`, `usual`, `contrast` or `colour-blind`. */
  palette: loadSetting("palette", "system"),
  /** `system`, `reduced` or `full`. */
  motion: loadSetting("motion", "system"),
  byEar: loadSetting("byEar", false),
  shortcuts: loadSetting("shortcuts", true),
};

/** @type {(name: string, value: string | boolean) => void} */
export function setAccessibility(name, value) {
  Object.assign(accessibility, { [name]: value });
  saveSetting(name, value);
}
