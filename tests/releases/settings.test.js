import assert from "node:assert/strict";
import test from "node:test";

/** What the release e82a1d7 keeps in a browser's local storage. */
const STORED = {
  "fliperama.palette": '"colour-blind"',
  "fliperama.motion": '"reduced"',
  "fliperama.byEar": "true",
  "fliperama.shortcuts": "false",
  "fliperama.smasher.calibrationMs": "180",
  "fliperama.smasher.scrollPercent": "150",
  "fliperama.smasher.musicPercent": "80",
  "fliperama.smasher.effectsPercent": "20",
  "fliperama.smasher.keys": '[[{"code":"KeyF","label":"F"},{"code":"Semicolon","label":"Ç"}]]',
  "fliperama.pong.keys": '[[{"code":"KeyQ","label":"A"}]]',
};

test("a browser's settings from a release still apply", async () => {
  globalThis.localStorage = { getItem: (key) => STORED[key] ?? null };
  const games = "../../src/fliperama/games";
  const { accessibility } = await import("#arcade/accessibility.js");
  const { preferences } = await import(`${games}/smasher/static/preferences.js`);
  const smasher = await import(`${games}/smasher/static/controls.js`);
  const pong = await import(`${games}/pong/static/controls.js`);
  const { palette, motion, byEar, shortcuts } = accessibility;
  assert.deepEqual([palette, motion, byEar, shortcuts], ["colour-blind", "reduced", true, false]);
  const { calibrationMs, scrollPercent, musicPercent, effectsPercent } = preferences;
  assert.deepEqual(
    [calibrationMs, scrollPercent, musicPercent, effectsPercent],
    [180, 150, 80, 20],
  );
  assert.deepEqual([smasher.actionOf("Semicolon"), pong.keymap.actionOf("KeyQ")], [0, 0]);
});
