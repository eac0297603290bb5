const WINDOW_MS = 100;

export function start(setup, seed) {
  const beat = (_, n) => 400 * n + 300 + (seed % (n + 90));
  return {
    beats: Array.from({ length: setup.options.beats }, beat),
    lanes: setup.delaysMs.map(() => ({ beat: 0, hits: 0, presses: [] })),
  };
}

export function advance(state, inputs, frontiers) {
  const decisions = [];
  const lanes = state.lanes.map(({ beat, hits, presses: earlier }, seat) => {
    const presses = [...earlier, ...inputs.filter(([s]) => s === seat).map(([, time]) => time)];
    for (; state.beats[beat] + WINDOW_MS <= frontiers[seat]; beat++) {
      const time = state.beats[beat];
      const hit = presses.some((press) => time - WINDOW_MS <= press && press < time + WINDOW_MS);
      decisions.push({ kind: hit ? "hit" : "miss", seat, time, value: beat });
      hits += Number(hit);
    }
    return { beat, hits, presses };
  });
  return [{ ...state, lanes }, decisions];
}

export function nextWake({ beats, lanes }, seat) {
  return lanes[seat].beat < beats.length ? beats[lanes[seat].beat] + WINDOW_MS : null;
}

export function ranks({ beats, lanes }) {
  if (lanes.some(({ beat }) => beat < beats.length)) return null;
  return lanes.map((lane) => 1 + lanes.filter(({ hits }) => hits > lane.hits).length);
}
