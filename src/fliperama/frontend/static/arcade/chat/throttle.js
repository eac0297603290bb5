// Turns any number of updates into few fetches, one at a time, and none while the page is hidden.

/**
 * @param {() => Promise<void>} refresh
 * @returns {(gapMs: (tookMs: number) => number, spreadMs?: number) => void} Asks for a refresh,
 *   no sooner than a gap after the last one, and at a random moment within the spread.
 */
export function throttled(refresh) {
  let lastAt = -Infinity;
  let tookMs = 0;
  let dueAt = Infinity;
  let isBusy = false;
  let timer = 0;

  function schedule() {
    clearTimeout(timer);
    if (isBusy || document.hidden || dueAt === Infinity) return;
    timer = window.setTimeout(run, dueAt - performance.now());
  }

  async function run() {
    isBusy = true;
    dueAt = Infinity;
    lastAt = performance.now();
    try {
      await refresh();
    } finally {
      tookMs = performance.now() - lastAt;
      isBusy = false;
      schedule();
    }
  }

  document.addEventListener("visibilitychange", schedule);
  return (gapMs, spreadMs = 0) => {
    const earliest = Math.max(performance.now(), lastAt + gapMs(tookMs));
    if (dueAt <= earliest + spreadMs) return;
    dueAt = earliest + Math.random() * spreadMs;
    schedule();
  };
}
