// A raid on the big screen, or in its replay: it connects the song, the scene and the HUD.

/** @import { Voice } from "#arcade/audio.js" */
/** @import { ScreenGame } from "#arcade/raid/game.js" */
/** @import { Frame } from "./frame.js" */

import { loadSetting, saveSetting } from "#arcade/settings.js";
import { SongPlayer } from "../song-player.js";
import { VOICES } from "../sounds.js";
import { FIRST_FRAME } from "./frame.js";
import { materialOf } from "./run.js";
import { ScreenHud } from "./screen-hud.js";
import { ScreenScene } from "./screen-scene.js";
import { RaidSound } from "./sound.js";

const MAX_FRAME_MS = 100;
/** A frame that is this far from the one before it follows a lost link, a restart or a seek. */
const JUMP_MS = 1000;
/** @type {Record<string, Voice[]>} */
const EVENT_VOICES = { parry: VOICES.parry, blow: VOICES.miss, strike: VOICES.end };

/** @type {ScreenGame<Frame>} */
export default {
  endingMs: 2_600,

  createScene({ surface, speaker, hud }) {
    if (!speaker || !hud) throw new Error("A raid's screen needs a speaker and its HUD");
    const song = new SongPlayer(speaker);
    /** @type {{ scene: ScreenScene, board: ScreenHud, sound: RaidSound } | undefined} */
    let parts;
    /** @type {Frame} */
    let last = FIRST_FRAME;
    // The delay belongs to this screen's speakers, so it holds for later raids too.
    let delayMs = loadSetting("smasher.raid.delayMs", 0);
    speaker.effects.gain.value = 0.5;
    return {
      timekeeper: song,
      obstacle: () => song.obstacle || song.silenceReason,
      draw({ setup, time, frames, playing, fresh, isLive }, elapsedMs) {
        const [material, seconds] = [materialOf(setup), Math.min(elapsedMs, MAX_FRAME_MS) / 1000];
        parts ??= {
          scene: new ScreenScene(surface, material.charts[0]),
          board: new ScreenHud(hud, material),
          sound: new RaidSound(speaker, material, song),
        };
        const { scene, board, sound } = parts;
        for (const frame of frames) {
          const isJump = fresh || Math.abs(frame.time - last.time) > JUMP_MS;
          scene.take(frame, isJump);
          board.take(frame, isJump);
          const kinds = isJump ? [] : frame.events.map(([kind]) => kind);
          if (!isJump && frame.health === 0 && last.health > 0) kinds.push("strike");
          for (const voice of kinds.flatMap((kind) => EVENT_VOICES[kind] ?? []))
            speaker.play(voice);
          last = frame;
        }
        const isMeasured = last.time >= material.startMs - 1000 && last.delayMs !== undefined;
        if (isLive && isMeasured && last.delayMs !== delayMs) {
          delayMs = last.delayMs ?? 0;
          saveSetting("smasher.raid.delayMs", delayMs);
        }
        sound.follow(Boolean(last.ending), seconds);
        if (isLive && playing && !last.ending) sound.keepTo(time, delayMs);
        // In the lobby the clock stands still, but the crowd dances.
        scene.draw(playing ? time : (performance.now() % 1e6) - 1e6, seconds, hud.names);
        board.show(time, playing);
      },
    };
  },
};
