// Previews a song's beat grid after its tempo is halved, doubled or tapped in.

export const MIN_TAPS = 4;

/** @type {(beatsMs: number[], factor: number) => number[]} */
export function scaleBeats(beatsMs, factor) {
  if (factor <= 1) return beatsMs.filter((_, index) => index % Math.round(1 / factor) === 0);
  return beatsMs.flatMap((ms, index) => {
    const gap = (beatsMs[index + 1] ?? ms) - ms;
    return Array.from({ length: gap ? factor : 1 }, (_, part) => ms + (part * gap) / factor);
  });
}

/**
 * Fits a constant tempo to the taps by least squares. It allows for skipped beats.
 * @type {(tapsMs: number[]) => { beatMs: number, firstMs: number }}
 */
export function fitTempo(tapsMs) {
  const gaps = tapsMs.slice(1).map((ms, index) => ms - tapsMs[index]);
  const usual = gaps.toSorted((a, b) => a - b)[(gaps.length - 1) >> 1];
  const beats = [0];
  for (const gap of gaps) beats.push(beats[beats.length - 1] + Math.round(gap / usual));
  const [beat, time] = [mean(beats), mean(tapsMs)];
  const beatMs =
    mean(beats.map((number, index) => (number - beat) * (tapsMs[index] - time))) /
    mean(beats.map((number) => (number - beat) ** 2));
  return { beatMs, firstMs: (time - beat * beatMs) % beatMs };
}

/** @param {number[]} numbers */
function mean(numbers) {
  return numbers.reduce((sum, number) => sum + number) / numbers.length;
}
