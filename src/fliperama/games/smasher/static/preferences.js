// The player's keys, calibration, scroll speed and volumes.

import { loadSetting, saveSetting } from "#arcade/settings.js";

/** @typedef {{ code: string, label: string }} Key */

/** Two for each of Left, Up, Right and Defence. */
const KEYS = [
  ["ArrowLeft ←", "KeyA A"],
  ["ArrowUp ↑", "KeyW W"],
  ["ArrowRight →", "KeyD D"],
  ["Space ␣", "ArrowDown ↓"],
].map((pair) => pair.map((key) => ({ code: key.split(" ")[0], label: key.split(" ")[1] })));

export const preferences = {
  /** How late the player hears the sound. */
  calibrationMs: loadSetting("smasher.calibrationMs", 0),
  scrollPercent: loadSetting("smasher.scrollPercent", 100),
  musicPercent: loadSetting("smasher.musicPercent", 100),
  effectsPercent: loadSetting("smasher.effectsPercent", 60),
  keys: loadSetting("smasher.keys", KEYS),
};

/**
 * @template {keyof typeof preferences} Name
 * @param {Name} name
 * @param {(typeof preferences)[Name]} value
 */
export function prefer(name, value) {
  preferences[name] = value;
  saveSetting(`smasher.${name}`, value);
}

/**
 * A key does one thing, so if it is in use elsewhere the two swap.
 * @type {(action: number, slot: number, key: Key) => void}
 */
export function rebind(action, slot, key) {
  const displaced = preferences.keys[action][slot];
  const keys = preferences.keys.map((pair) =>
    pair.map((k) => (k.code === key.code ? displaced : k)),
  );
  keys[action][slot] = key;
  prefer("keys", keys);
}

export function resetKeys() {
  prefer("keys", KEYS);
}
