// What a game's `game.js` gives the platform, and what it gets in return. Types only.

/** @import { Speaker } from "../audio.js" */
/** @import { Reading } from "../devices.js" */
/** @import { Surface } from "../surface.js" */

/**
 * @typedef {[seat: number, time: number, value: number]} Input
 * @typedef {{ kind: string, seat: number, time: number, value: number }} Decision
 * @typedef {[seat: number, value: number, time?: number]} Act Without a time, it is stamped now.
 *
 * @typedef {object} Setup
 * @property {string} mode
 * @property {Record<string, number>} options
 * @property {number[]} delaysMs
 * @property {unknown} [material]
 */

/**
 * The twin of the game's Python rules.
 * @template State
 * @typedef {object} Rules
 * @property {(setup: Setup, seed: number) => State} start
 * @property {(state: State, inputs: Input[], frontiers: number[]) => [State, Decision[]]} advance
 * @property {(state: State, seat: number) => number | null} nextWake
 * @property {(state: State) => number[] | null} ranks
 */

/**
 * All that there is to draw at one moment.
 * @template State
 * @typedef {object} Frame
 * @property {number} time In the game's unit, with a fraction.
 * @property {boolean} playing Whether time is passing.
 * @property {boolean} [isCovered] Whether the platform's banner stands over the game.
 * @property {boolean} ended Whether the outcome is stored, which a forfeit does at any time.
 * @property {number} focus The seat whose timeline this is.
 * @property {boolean} fresh Whether the state has been replaced, and time may have jumped.
 * @property {State} confirmed What the server has decided.
 * @property {State} predicted The same, with this browser's own seats played up to `time`.
 * @property {Decision[]} decided Newly confirmed.
 * @property {Decision[]} foreseen Newly predicted.
 * @property {number} lateness How old other seats' inputs are when they arrive.
 */

/**
 * Says what this browser's seats do now.
 * @template State
 * @typedef {(state: State, time: number) => Act[]} Steer
 */

/**
 * @template State
 * @typedef {object} Scene
 * @property {(frame: Frame<State>, elapsedMs: number) => void} draw
 * @property {(reading: Reading, state: State, time: number) => Act[]} steer
 * @property {Timekeeper} [timekeeper] For a game whose seats each have their own timeline.
 * @property {() => string} [obstacle] Why the game cannot be played yet, if there is a reason.
 * @property {() => boolean} [isLingering] While this is true, the result of an ended match waits.
 * @property {(code: string) => boolean} [usesKey] Such a key is no shortcut of the menu's.
 */

/**
 * The game's own clock, such as a song. It runs through count-ins too.
 * @typedef {object} Timekeeper
 * @property {(matchMs: number) => void} start Run on from this match time.
 * @property {() => void} stop
 * @property {(pageMs: number) => number} at The match time at a `performance.now()`.
 */

/**
 * @typedef {object} Stage
 * @property {Surface} surface Its `detail` says how much decoration the device has time for.
 * @property {number[]} seats Those played from this browser.
 * @property {Speaker | null} speaker
 * @property {{ root: HTMLElement, names: string[], announce: (text: string) => void }} [hud]
 *   The game's `hud.html`, each seat's name, and a way to speak to screen readers.
 */

/**
 * @template State
 * @typedef {object} Game
 * @property {Rules<State>} rules
 * @property {number} unitsPerSecond
 * @property {number} endingMs How long the end of a match is watched before its result is shown.
 * @property {(stage: Stage) => Scene<State>} createScene
 */

export {};
