// Lets a gamepad work a game's own page. A direction that is held repeats.

const FIRST_REPEAT_MS = 350;
const REPEAT_MS = 90;
const LEAN = 0.6;
/** @type {Record<string, number>} */
const BUTTONS = { accept: 0, mode: 2, favourite: 3, up: 12, down: 13, left: 14, right: 15 };
const DIRECTIONS = ["up", "down", "left", "right"];

/**
 * Polls from the first time that a gamepad is seen, until `signal` is aborted.
 * @type {(actions: Record<string, (() => void) | undefined>, signal?: AbortSignal) => void}
 */
export function followGamepads(actions, signal) {
  /** When each control that is down acts again. A button that is down at first does nothing. */
  const dueMs = new Map([["accept", Infinity]]);
  let isPolling = false;

  /** @param {number} nowMs */
  function poll(nowMs) {
    if (signal?.aborted) return;
    const down = new Set(connected().flatMap(controlsOf));
    for (const name of dueMs.keys()) if (!down.has(name)) dueMs.delete(name);
    for (const name of down) {
      if (nowMs < (dueMs.get(name) ?? 0)) continue;
      const waitMs = dueMs.has(name) ? REPEAT_MS : FIRST_REPEAT_MS;
      dueMs.set(name, DIRECTIONS.includes(name) ? nowMs + waitMs : Infinity);
      actions[name]?.();
    }
    requestAnimationFrame(poll);
  }

  function start() {
    if (!isPolling) requestAnimationFrame(poll);
    isPolling = true;
  }
  addEventListener("gamepadconnected", start, { signal });
  if (connected().length > 0) start();
}

/** Some browsers offer no gamepads on plain HTTP. */
const connected = () => (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);

/** @param {Gamepad} pad */
function controlsOf({ buttons, axes: [x = 0, y = 0] }) {
  /** @type {Record<string, boolean>} */
  const leaning = { up: y < -LEAN, down: y > LEAN, left: x < -LEAN, right: x > LEAN };
  return Object.keys(BUTTONS).filter((name) => buttons[BUTTONS[name]]?.pressed || leaning[name]);
}
