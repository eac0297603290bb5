// The buttons above a match, and the menu that pauses or leaves it.

/** @import { Speaker } from "../audio.js" */

import { find } from "../dom.js";

const START_BUTTON = 9;

export class Menu {
  #dialog = find("#menu", HTMLDialogElement);
  #startWasDown = false;
  #enabled = true;
  #changed;

  /** @param {{ speaker: Speaker, changed: () => void, leave: () => void }} options */
  constructor({ speaker, changed, leave }) {
    this.#changed = changed;
    const mute = find("#mute", HTMLButtonElement);
    const fullScreen = find("#full-screen", HTMLButtonElement);
    const showMuted = () => mute.setAttribute("aria-pressed", String(speaker.muted));
    showMuted();
    mute.onclick = () => {
      speaker.muted = !speaker.muted;
      showMuted();
    };
    fullScreen.hidden = !document.fullscreenEnabled;
    fullScreen.onclick = () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    };
    find("#open-menu", HTMLButtonElement).onclick = () => this.#toggle();
    find("#leave", HTMLButtonElement).onclick = leave;
    this.#dialog.onclose = () => {
      history.replaceState(null, "");
      changed();
    };
    if (history.state?.menu) this.#dialog.showModal();

    addEventListener("keydown", (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "KeyM") mute.click();
      if (event.code === "KeyF" && !fullScreen.hidden) fullScreen.click();
      if (event.code === "KeyP" || event.code === "Escape") {
        event.preventDefault();
        this.#toggle();
      }
    });
  }

  get isOpen() {
    return this.#dialog.open;
  }

  open() {
    if (this.#enabled && !this.isOpen) this.#dialog.showModal();
    this.#changed();
  }

  /** Close for good: the match is over. */
  retire() {
    this.#enabled = false;
    this.#dialog.close();
  }

  /** Gamepads have no events, so the frame loop passes them in. @param {Gamepad[]} gamepads */
  watch(gamepads) {
    const isDown = gamepads.some((pad) => pad.buttons[START_BUTTON]?.pressed);
    if (isDown && !this.#startWasDown) this.#toggle();
    this.#startWasDown = isDown;
  }

  #toggle() {
    if (this.isOpen) return this.#dialog.close();
    history.replaceState({ menu: true }, ""); // A pause that the player chose outlasts a reload.
    this.open();
  }
}
