// A game's key bindings: its preset layouts, and the player's own changes.

import { loadSetting, saveSetting } from "./settings.js";

/** @typedef {{ code: string, label: string }} Key */

/** @type {Record<string, string>} */
export const ARROWS = { ArrowLeft: "←", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓" };

export class Keymap {
  /** Each action's keys. @type {Key[][]} */ keys;
  #setting;
  #layouts;

  /**
   * @param {string} game
   * @param {Record<string, string[][]>} layouts The codes of each action's keys: `usual`, and
   *   `left` and `right` for one hand, all of one shape.
   */
  constructor(game, layouts) {
    this.#setting = `${game}.keys`;
    this.#layouts = layouts;
    const stored = loadSetting(this.#setting, /** @type {Key[][]} */ ([]));
    this.keys = layouts.usual.map((codes, action) =>
      codes.map((code, slot) => {
        const key = stored[action]?.[slot];
        return typeof key?.code === "string" && typeof key.label === "string" ? key : keyOf(code);
      }),
    );
  }

  /** The name of the preset in use, or undefined if the player has changed a key. */
  get layout() {
    const codes = String(this.keys.flat().map(({ code }) => code));
    return Object.keys(this.#layouts).find((name) => String(this.#layouts[name]) === codes);
  }

  /** @type {(code: string) => number | undefined} */
  actionOf(code) {
    const action = this.keys.findIndex((keys) => keys.some((key) => key.code === code));
    return action >= 0 ? action : undefined;
  }

  /** @param {string} layout */
  useLayout(layout) {
    this.keys = this.#layouts[layout].map((codes) => codes.map(keyOf));
    saveSetting(this.#setting, this.keys);
  }

  /**
   * Binds a key. If another action already has it, the two actions swap keys.
   * @type {(action: number, slot: number, key: Key) => void}
   */
  rebind(action, slot, key) {
    const displaced = this.keys[action][slot];
    this.keys = this.keys.map((keys) => keys.map((k) => (k.code === key.code ? displaced : k)));
    this.keys[action][slot] = key;
    saveSetting(this.#setting, this.keys);
  }
}

/** @type {(code: string) => Key} */
function keyOf(code) {
  return {
    code,
    label: ARROWS[code] ?? code.replace(/^(Key|Digit)/, "").replace("Semicolon", ";"),
  };
}
