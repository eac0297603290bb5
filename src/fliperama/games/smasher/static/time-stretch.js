// Changes a song's speed and keeps its pitch, by WSOLA: short overlapping grains are copied at a
// new spacing, each shifted a little to where its waveform best continues the one before.

const GRAIN_S = 0.04;
/** A grain is moved at most this far, which is how far a sound can end up from its note. */
const SEARCH_S = 0.005;
/** The search looks at every so many samples, which is enough for the low notes that matter. */
const STRIDE = 6;
const GRAINS_AT_ONCE = 500;

/**
 * Fills `results`, one for each channel. It pauses now and then, so that the page stays alive.
 * @param {Float32Array[]} channels
 * @param {Float32Array[]} results
 * @param {object} how
 * @param {number} how.sampleRate
 * @param {number} how.from The sample of `channels` that the result begins with. It may be negative.
 * @param {number} how.rate Above 1 is faster.
 */
export async function stretch(channels, results, { sampleRate, from, rate }) {
  const hop = Math.round((GRAIN_S * sampleRate) / 2);
  const search = rate === 1 ? 0 : Math.round(SEARCH_S * sampleRate);
  const window = Float32Array.from(
    { length: 2 * hop },
    (_, n) => Math.sin((Math.PI * n) / (2 * hop)) ** 2,
  );
  const [{ length }, available] = [results[0], channels[0].length];
  let previous = -Infinity;
  for (let start = -hop; start < length; start += hop) {
    // The middle of each grain is where it should be, so the song as a whole keeps exact time.
    const wanted = Math.round(from + (start + hop) * rate - hop);
    const source = bestStart(channels[0], previous + hop, wanted, search, hop);
    const first = Math.max(0, -start, -source);
    const end = Math.min(2 * hop, length - start, available - source);
    channels.forEach((samples, channel) => {
      const result = results[channel];
      for (let n = first; n < end; n++) result[start + n] += window[n] * samples[source + n];
    });
    previous = source;
    if (start % (GRAINS_AT_ONCE * hop) === 0) await new Promise((resolve) => setTimeout(resolve));
  }
}

/**
 * The start near `wanted` whose next `span` samples are most like those at `natural`.
 * @type {(samples: Float32Array, natural: number, wanted: number, search: number, span: number) => number}
 */
function bestStart(samples, natural, wanted, search, span) {
  const isInside = Math.min(natural, wanted - search) >= 0;
  if (!isInside || Math.max(natural, wanted + search) + span >= samples.length) return wanted;
  let [best, bestLikeness] = [wanted, 0];
  for (let start = wanted - search; start <= wanted + search; start += STRIDE / 2) {
    let likeness = 0;
    for (let n = 0; n < span; n += STRIDE) likeness += samples[natural + n] * samples[start + n];
    if (likeness > bestLikeness) [best, bestLikeness] = [start, likeness];
  }
  return best;
}
