"""Follows a beat that speeds up and slows down."""

import numpy as np

from fliperama.services.songs.analysis import grid
from fliperama.services.songs.analysis.curves import Floats, gaussian_blur
from fliperama.services.songs.analysis.onsets import Onsets

MAX_TEMPO_RATIO = 1.22
"""How many times faster or slower than its usual tempo a song may get."""
PARTS = 12
CHANGE_COST = 1500
"""A change of tempo costs this times the square of its relative size."""
MAX_CHANGE_COST = 25
"""No change costs more than this, so that a new section can have a new tempo."""
DEVIATION_COST = 12
"""The cost of each beat away from the usual tempo, likewise by its square."""
BEND_BEATS = 2.5


def follow(onsets: Onsets, period: float) -> Floats:
    """Tracks the plain beat first, then the song's own rhythm, which is harder to lose."""
    beats = best_path(onsets, period, np.eye(PARTS)[0])
    fold = grid.phase_histogram(beats, onsets.times, onsets.weight)
    pattern = np.maximum(fold[:: grid.BINS // PARTS] - np.median(fold), 0)
    if pattern.any():
        beats = best_path(onsets, period, pattern / pattern.max())
    return grid.fitted(smoothed(beats), onsets, BEND_BEATS)


def best_path(onsets: Onsets, period: float, pattern: Floats) -> Floats:
    """Finds the beats that meet the most onsets with the least change of tempo (Viterbi)."""
    usual = period / onsets.step_s
    spans = np.arange(
        int(usual / MAX_TEMPO_RATIO), int(usual * MAX_TEMPO_RATIO) + 2, max(1, int(usual / 100))
    )
    longest, kinds = int(spans[-1]), np.arange(len(spans))
    pulse = np.pad(gaussian_blur(onsets.pulse, 1.5), longest).astype(np.float32)
    pulse -= pulse.mean()
    turns = np.minimum(CHANGE_COST * np.log(spans[:, None] / spans) ** 2, MAX_CHANGE_COST).astype(
        np.float32
    )
    strain = DEVIATION_COST * np.log(spans / usual) ** 2
    # For each start frame and beat length: the best score so far, and the length before it.
    scores = np.zeros((len(pulse), len(spans)), np.float32)
    sources = np.zeros(scores.shape, np.uint8)
    for first in range(longest, len(pulse), spans[0]):
        ends = np.arange(first, min(first + spans[0], len(pulse)))
        starts = ends[:, None] - spans
        totals = scores[starts, kinds] - strain
        for part in np.flatnonzero(pattern):
            totals += pattern[part] * pulse[starts + (spans * part + PARTS // 2) // PARTS]
        choices = totals.astype(np.float32)[:, None, :] - turns
        sources[ends], scores[ends] = choices.argmax(axis=2), choices.max(axis=2)
    row, kind = divmod(int(scores[-longest:].argmax()), len(spans))
    frames = [len(pulse) - longest + row]
    while frames[-1] >= longest:
        kind = sources[frames[-1], kind]
        frames.append(frames[-1] - spans[kind])
    beats = (np.array(frames[::-1]) - longest) * onsets.step_s
    margin = np.arange(1, 4) * period
    return np.concatenate([beats[0] - margin[::-1], beats, beats[-1] + margin])


def smoothed(beats: Floats) -> Floats:
    """Removes the jitter of single beats, and keeps the gradual changes of tempo."""
    reach = int(3 * BEND_BEATS) + 1
    longer = np.pad(beats, reach, "reflect", reflect_type="odd")
    return gaussian_blur(longer, BEND_BEATS)[reach:-reach]
