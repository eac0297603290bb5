"""Hears where the tune moves to a new note, which tells its strokes from those of the drums."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fliperama.services.songs.analysis.audio import DecodedAudio
from fliperama.services.songs.analysis.curves import Floats

WINDOW_S = 0.093
"""Long enough to tell the partials of neighbouring notes apart."""
CLICK_S = 0.015
LOWEST_HZ, HIGHEST_HZ = 250, 3000
PEAK_REACH, PEAK_HEIGHT = 7, 2.2
"""A partial stands this many times higher than the mean of the bins in reach. Noise does not."""
BLOCK = 256


def new_tones(sound: DecodedAudio, times: Floats) -> Floats:
    """For each time, the strength of the partials that start there."""
    size = 64 * round(WINDOW_S * sound.rate / 64)
    hz = np.fft.rfftfreq(size, 1 / sound.rate)
    # Without this tilt, the overtones of the bass would outweigh a voice.
    weights = hz * ((hz > LOWEST_HZ) & (hz < HIGHEST_HZ))
    weights = weights[: np.searchsorted(hz, HIGHEST_HZ) + PEAK_REACH]
    strengths = np.zeros(len(times))
    for first in range(0, len(times), BLOCK):
        block = slice(first, first + BLOCK)
        before, after = (
            magnitudes(sound, times[block] + by_s, size)[:, : len(weights)]
            for by_s in (-WINDOW_S, CLICK_S)
        )
        tonal = after - PEAK_HEIGHT * neighbours(after, PEAK_REACH).mean(axis=2)
        # A partial that only moved to the next bin is vibrato.
        added = after - neighbours(before, 1).max(axis=2)
        strengths[block] = np.sqrt((np.minimum(tonal, added).clip(0) ** 2 * weights).sum(axis=1))
    return strengths


def magnitudes(sound: DecodedAudio, starts_s: Floats, size: int) -> Floats:
    at = np.round(starts_s * sound.rate).astype(int)[:, None] + np.arange(size)
    window = np.hanning(size).astype(np.float32)
    return np.abs(np.fft.rfft(sound.samples.take(at, mode="clip") * window))


def neighbours(rows: Floats, reach: int) -> Floats:
    """Adds an axis with the bins within `reach` of each bin."""
    return sliding_window_view(np.pad(rows, ((0, 0), (reach, reach)), "edge"), 2 * reach + 1, 1)
