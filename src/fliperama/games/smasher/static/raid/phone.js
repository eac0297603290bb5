// A raid on a phone: the player's own lanes, the tap-along, and sound for whoever asks for it.

/** @import { Reading } from "#arcade/devices.js" */
/** @import { Decision } from "#arcade/match/game.js" */
/** @import { PhoneGame, PhoneStage } from "#arcade/raid/game.js" */

import { accessibility } from "#arcade/accessibility.js";
import { Speaker } from "#arcade/audio.js";
import { loadSetting, saveSetting } from "#arcade/settings.js";
import { AudioGuide } from "../audio-guide.js";
import { actionOf } from "../controls.js";
import { DEFEND } from "../rules.js";
import { Scene } from "../scene.js";
import { playSounds } from "../sounds.js";
import { ViewModel } from "../view-model.js";
import { PhoneHud } from "./phone-hud.js";
import { RaidPlayer } from "./player.js";
import { materialOf } from "./run.js";
import { RaidSound } from "./sound.js";
import { Lesson, latenessOf, lessonAt, MEASURED_MS } from "./tap-along.js";

const MAX_ERROR_MS = 100;
/** A latecomer has missed the tap-along, and is told how to play for this long. */
const HINT_MS = 6000;
/** @type {Record<string, number | number[]>} */
const VIBRATIONS = { great: 12, good: 8, parry: [25, 30, 25], fall: 250 };

class Phone {
  /** @type {number[]} */ #tapsMs = [];
  /** How late the player tapped, once that is measured. @type {number | null | undefined} */
  #latenessMs;
  /** @type {{ speaker: Speaker, sound: RaidSound, guide: AudioGuide } | null} */ #audio = null;
  #ownDelayMs = loadSetting("smasher.raid.ownDelayMs", 0);
  #hintUntil = -Infinity;
  #viewModel = new ViewModel();
  #client;
  #material;
  #player;
  #lesson;
  #scene;
  #hud;

  /** @param {PhoneStage} stage */
  constructor(stage) {
    const { client, surface, setup, seed } = stage;
    this.#client = client;
    this.#material = materialOf(setup);
    this.#player = new RaidPlayer(client, setup, seed);
    this.#player.errorMs = loadSetting("smasher.raid.errorMs", 0);
    this.#lesson = new Lesson(this.#player.state);
    this.#scene = new Scene(surface, { isLanesOnly: true });
    this.#hud = new PhoneHud(stage, (difficulty) => this.#choose(difficulty));
    document.addEventListener("visibilitychange", () => {
      if (document.hidden && client.isRunning) this.#player.stepOut(performance.now());
    });
  }

  /** @type {(reading: Reading, nowMs: number, elapsedMs: number) => void} */
  draw(reading, nowMs, elapsedMs) {
    const [client, player] = [this.#client, this.#player];
    const time = client.timeAt(nowMs);
    this.#enterIfKnown();
    const presses = this.#pressesOf(reading);
    const lesson = client.isRunning ? lessonAt(time, this.#material.startMs) : "";
    const played = player.step(nowMs, presses);
    const events = lesson ? this.#tapAlong(time, presses) : played;
    const state = lesson ? this.#lesson.state : player.state;
    const isIn = client.isRunning && player.run?.isIn;
    const shown = isIn ? state : { ...state, notes: [], chart: { ...state.chart, attacks: [] } };
    // The lanes stand still while the room listens, or people would tap to what they see.
    const shownTime = lesson === "listen" ? 0 : time;
    const frame = { predicted: shown, time: shownTime, ended: client.ended, focus: 0 };
    const view = this.#viewModel.update({ ...frame, decided: events, foreseen: [] }, elapsedMs);
    this.#scene.draw(view);
    this.#playSound({ ...view, time });
    for (const { kind } of events) if (kind in VIBRATIONS) navigator.vibrate?.(VIBRATIONS[kind]);
    const hint = lesson || (time < this.#hintUntil ? "notes" : "");
    this.#hud.show({
      time,
      run: player.run,
      wanted: player.wanted,
      hint,
      taps: this.#tapsMs.length,
    });
  }

  /** Before the song, or with a seat already, nobody has to choose before they are in. */
  #enterIfKnown() {
    const player = this.#player;
    if (player.wanted !== null || !player.run) return;
    const hasPlayed = player.run.frontier > 0 || player.run.isIn;
    const remembered = loadSetting("smasher.raid.difficulty", 0);
    if (hasPlayed) player.wanted = player.run.difficulty;
    else if (!this.#client.isRunning) {
      player.wanted = Math.min(remembered, this.#material.charts.length - 1);
    }
  }

  /** @param {number} difficulty */
  #choose(difficulty) {
    const time = this.#client.timeAt(performance.now());
    if (this.#player.wanted === null) this.#hintUntil = time + HINT_MS;
    this.#player.wanted = difficulty;
    saveSetting("smasher.raid.difficulty", difficulty);
  }

  /** @type {(reading: Reading) => [pageMs: number, key: number][]} */
  #pressesOf({ presses }) {
    return presses.flatMap(({ code, atMs, at }) => {
      const key = at ? this.#scene.laneAt(at) : actionOf(code);
      return key === undefined || key > DEFEND ? [] : [[atMs, key]];
    });
  }

  /** @type {(time: number, presses: [number, number][]) => Decision[]} */
  #tapAlong(time, presses) {
    const [client, player] = [this.#client, this.#player];
    /** @type {[number, number][]} */
    const timed = presses.map(([pageMs, key]) => [Math.round(client.timeAt(pageMs)), key]);
    if (time < MEASURED_MS) {
      this.#tapsMs.push(...timed.map(([ms]) => ms));
      return timed.map(([ms, value]) => ({ kind: "tap", seat: 0, time: ms, value }));
    }
    if (this.#latenessMs === undefined) this.#measure();
    const roomDelayMs = client.summary?.[2] ?? null;
    if (typeof this.#latenessMs === "number" && roomDelayMs !== null) {
      this.#setError(this.#latenessMs - roomDelayMs);
    }
    return player.run?.isIn ? this.#lesson.step(time, timed) : [];
  }

  /** Someone with their own sound has their own delay, which is none of the room's business. */
  #measure() {
    const latenessMs = latenessOf(this.#tapsMs);
    this.#latenessMs = this.#hud.wantsSound ? null : latenessMs;
    if (latenessMs === null) return;
    if (!this.#hud.wantsSound) return this.#player.report(latenessMs);
    this.#ownDelayMs = latenessMs;
    saveSetting("smasher.raid.ownDelayMs", latenessMs);
    this.#setError(0);
  }

  /** @param {number} ms */
  #setError(ms) {
    const errorMs = Math.max(-MAX_ERROR_MS, Math.min(MAX_ERROR_MS, ms));
    if (errorMs !== this.#player.errorMs) saveSetting("smasher.raid.errorMs", errorMs);
    this.#player.errorMs = errorMs;
  }

  /** Nothing is downloaded until the player asks for sound. @param {ReturnType<ViewModel["update"]>} view */
  #playSound(view) {
    if (!this.#hud.wantsSound) return this.#audio?.sound.stop();
    if (!this.#audio) {
      const speaker = new Speaker();
      speaker.muted = false;
      const sound = new RaidSound(speaker, this.#material);
      this.#audio = { speaker, sound, guide: new AudioGuide(speaker) };
    }
    const { speaker, sound, guide } = this.#audio;
    sound.follow(view.ended, view.seconds);
    if (this.#client.isRunning && !view.ended) sound.keepTo(view.time, this.#ownDelayMs);
    if (accessibility.byEar && !view.ended) guide.follow(view, sound.song.zeroS);
    playSounds(speaker, view);
    this.#hud.showSoundProblem(sound.song.obstacle || sound.song.silenceReason);
  }
}

/** @type {PhoneGame} */
export default {
  createScene(stage) {
    const phone = new Phone(stage);
    return { draw: phone.draw.bind(phone), usesKey: (code) => actionOf(code) !== undefined };
  },
};
