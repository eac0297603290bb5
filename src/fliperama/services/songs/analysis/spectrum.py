"""Measures how loud each band of pitch is, about 170 times a second."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fliperama.services.songs.analysis.audio import DecodedAudio, Progress
from fliperama.services.songs.analysis.curves import TINY, Floats

WINDOW_S = 0.029
HOPS_PER_WINDOW = 5
MIN_HZ, MAX_HZ = 30, 10_000
BANDS = 48
BLOCK = 2048
FLOOR = 0.1
"""Below this share of the song's mean level, a change counts for little."""
MEMORY = 4
"""A rise must exceed this many earlier frames, since distorted and low notes fluctuate."""


@dataclass(frozen=True)
class Spectrum:
    levels: Floats
    """A row for each frame, a column for each band. The song's mean is 1."""
    hz: Floats
    step_s: float

    def between(self, times: Floats) -> Floats:
        """The mean levels from each time to the next. Outside the song they are 0."""
        edges = np.round(times / self.step_s).astype(int).clip(0).tolist()
        sums = [self.levels[start:end].sum(axis=0) for start, end in pairwise(edges)]
        means: Floats = np.array(sums) / np.maximum(np.diff(edges), 1)[:, None]
        return means

    def rises(self) -> Iterator[tuple[Floats, Floats]]:
        """Block by block, the levels and the highest that they were just before."""
        for start in range(0, len(self.levels), BLOCK):
            rows = np.arange(start - MEMORY - 1, min(start + BLOCK, len(self.levels)))
            levels = self.levels[np.maximum(rows, 0)]
            past = np.maximum.reduce([levels[at : at - MEMORY - 1] for at in range(MEMORY)])
            yield levels[MEMORY + 1 :], past


def measure(sound: DecodedAudio, progress: Progress) -> Spectrum:
    hop = 16 * max(1, round(sound.rate * WINDOW_S / HOPS_PER_WINDOW / 16))
    size = hop * HOPS_PER_WINDOW
    window = np.hanning(size).astype(np.float32)
    pitches = np.fft.rfftfreq(size, 1 / sound.rate)
    edges = np.geomspace(MIN_HZ + 250, min(MAX_HZ, pitches[-1]) + 250, BANDS + 1) - 250
    starts = np.unique(np.searchsorted(pitches, edges))
    count = len(sound.samples) // hop
    levels = np.empty((count, len(starts) - 1), np.float32)
    for first in range(0, count, BLOCK):
        last = min(first + BLOCK, count)
        start, end = first * hop - size // 2, (last - 1) * hop + size // 2
        piece = sound.samples[max(start, 0) : end]
        piece = np.pad(piece, (max(-start, 0), max(end - len(sound.samples), 0)))
        bins = np.abs(np.fft.rfft(sliding_window_view(piece, size)[::hop] * window))
        levels[first:last] = np.sqrt(np.add.reduceat(bins * bins, starts, axis=1)[:, :-1])
        progress(last / count)
    levels /= levels.mean() + TINY
    return Spectrum(levels, pitches[(starts[1:] + starts[:-1] - 1) // 2], hop / sound.rate)
