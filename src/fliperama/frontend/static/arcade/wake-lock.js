// Keeps a screen on where the browser allows it, and notices when a device has slept regardless.

const CHECK_MS = 1000;
const SLEEP_MS = 5000;

/**
 * Calls back when the page is seen again after a sleep, a locked screen or a change of network.
 * The page's sockets may have died meanwhile with no close event.
 * @param {() => void} callback
 */
export function onWake(callback) {
  let seenAt = Date.now(); // `performance.now()` can stand still while a device sleeps.
  const check = () => {
    if (document.hidden) return;
    if (Date.now() - seenAt > SLEEP_MS) callback();
    seenAt = Date.now();
  };
  setInterval(check, CHECK_MS);
  document.addEventListener("visibilitychange", check);
  addEventListener("online", callback);
}

/** Only a secure context has wake locks. A hidden page loses its lock, so it asks again. */
export function keepScreenOn() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  addEventListener("pointerup", ask, { once: true }); // Safari may want a gesture first.
  ask();
}
