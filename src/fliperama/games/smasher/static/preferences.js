// The player's calibration, scrolling, volumes and look.

import { loadSetting, saveSetting } from "#arcade/settings.js";

export const preferences = {
  /** How late the player hears the sound. */
  calibrationMs: loadSetting("smasher.calibrationMs", 0),
  scrollPercent: loadSetting("smasher.scrollPercent", 100),
  musicPercent: loadSetting("smasher.musicPercent", 100),
  effectsPercent: loadSetting("smasher.effectsPercent", 60),
  scrollsUp: loadSetting("smasher.scrollsUp", false),
  /** The name of the hero's look, or "" for the usual one. */
  look: loadSetting("smasher.look", ""),
};

/**
 * @template {keyof typeof preferences} Name
 * @param {Name} name
 * @param {(typeof preferences)[Name]} value
 */
export function setPreference(name, value) {
  preferences[name] = value;
  saveSetting(`smasher.${name}`, value);
}
