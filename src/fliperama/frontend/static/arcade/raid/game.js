// What a game's `raid/phone.js` and `raid/screen.js` give the platform. Types only.

/** @import { Reading } from "../devices.js" */
/** @import { Setup, Stage, Timekeeper } from "../match/game.js" */
/** @import { RaidClient } from "./client.js" */

/**
 * What a screen has to show at one moment, live or in a replay.
 * @template Frame
 * @typedef {object} Showing
 * @property {Setup} setup
 * @property {number} time
 * @property {Frame[]} frames Those that the server has sent since the last moment.
 * @property {boolean} playing False before the start.
 * @property {boolean} fresh Whether time has jumped.
 * @property {boolean} isLive If so, the scene keeps its sound to `time`. A replay uses `timekeeper`.
 */

/**
 * @template Frame
 * @typedef {object} ScreenGame
 * @property {number} endingMs
 * @property {(stage: Stage) => {
 *   draw: (showing: Showing<Frame>, elapsedMs: number) => void,
 *   timekeeper?: Timekeeper,
 *   obstacle?: () => string }} createScene
 */

/**
 * @typedef {object} PhoneStage
 * @property {import("../surface.js").Surface} surface
 * @property {RaidClient} client
 * @property {Setup} setup
 * @property {number} seed
 * @property {string[]} grades What each value of the `grade` figure is called.
 * @property {NonNullable<Stage["hud"]>} hud
 *
 * @typedef {object} PhoneGame
 * @property {(stage: PhoneStage) => {
 *   draw: (reading: Reading, nowMs: number, elapsedMs: number) => void,
 *   usesKey: (code: string) => boolean }} createScene
 */

export {};
