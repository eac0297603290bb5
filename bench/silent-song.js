// A simulated player's stand-in for the audio clock.

/** @returns {import("#arcade/match/game.js").Timekeeper} */
export function silentSong() {
  let zeroAt = 0;
  return {
    start(matchMs) {
      zeroAt = performance.now() - matchMs;
    },
    stop() {},
    at: (pageMs) => pageMs - zeroAt,
  };
}
