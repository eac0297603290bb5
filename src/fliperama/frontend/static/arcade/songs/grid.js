// Where the beats would fall after halving, doubling or tapping, for the preview alone.

export const MIN_TAPS = 4;

/** @type {(beatsMs: number[], factor: number) => number[]} */
export function scaled(beatsMs, factor) {
  if (factor <= 1) return beatsMs.filter((_, index) => index % Math.round(1 / factor) === 0);
  return beatsMs.flatMap((ms, index) => {
    const gap = (beatsMs[index + 1] ?? ms) - ms;
    return Array.from({ length: gap ? factor : 1 }, (_, part) => ms + (part * gap) / factor);
  });
}

/**
 * The steady beat nearest to the taps, by least squares. A skipped beat does no harm.
 * @type {(tapsMs: number[]) => { beatMs: number, firstMs: number }}
 */
export function fitted(tapsMs) {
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
