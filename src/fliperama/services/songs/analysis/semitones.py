"""Measures how loud each semitone is, which is what the neural network listens to."""

import numpy as np

from fliperama.services.songs.analysis.audio import DecodedAudio
from fliperama.services.songs.analysis.curves import TINY, Floats, moving_average
from fliperama.services.songs.analysis.spectrum import Spectrum

STEP_S = 1 / 60
WINDOWS_S = (0.023, 0.093)
"""The short window shows when a sound starts, and the long one which note it is."""
HZ = 41.2 * 2 ** (np.arange(96) / 12)
HIGHEST_NOTE_HZ = 1800
FLOOR = 0.1
"""Below this share of its octave's mean level, a semitone counts for little."""
BLOCK = 256


def measure(sound: DecodedAudio) -> Floats:
    """Logarithms of the levels, by frame, semitone and window. Volume and tone hardly count."""
    times = np.arange(0, sound.length_ms / 1000, STEP_S)
    return np.stack([_levels(sound, times, window_s) for window_s in WINDOWS_S], axis=2)


def around(levels: Floats, times: Floats) -> Floats:
    """For each time, the highest levels within a third of the way to its neighbours."""
    third_s = np.gradient(times) / 3
    frames = (np.round((times + by * third_s) / STEP_S).astype(int) for by in (-1, 0, 1))
    highest = np.zeros((len(times), *levels.shape[1:]), levels.dtype)
    for each in frames:
        np.maximum(highest, levels.take(each, 0, mode="clip"), out=highest)
    return highest


def chords(levels: Floats, times: Floats) -> Floats:
    """A row for each stretch between two times. Rows are near each other if their notes are."""
    is_note = HZ < HIGHEST_NOTE_HZ
    return Spectrum(levels[:, is_note, -1], HZ[is_note], STEP_S).between(times)


def _levels(sound: DecodedAudio, times: Floats, window_s: float) -> Floats:
    size = 32 * round(window_s * sound.rate / 32)
    hz = np.fft.rfftfreq(size, 1 / sound.rate)
    # Each semitone takes the bins around it. The lowest lie closer together than the bins do.
    widths = np.maximum(0.06 * HZ, hz[1])
    shares = (1 - np.abs(hz[:, None] - HZ) / widths).clip(0).astype(np.float32)
    window, offsets = np.hanning(size).astype(np.float32), np.arange(size) - size // 2
    levels = np.empty((len(times), len(HZ)), np.float32)
    for first in range(0, len(times), BLOCK):
        middles = np.round(times[first : first + BLOCK] * sound.rate).astype(int)
        pieces = sound.samples.take(middles[:, None] + offsets, mode="clip")
        levels[first : first + BLOCK] = np.abs(np.fft.rfft(pieces * window)) @ shares
    usual = moving_average(levels.mean(axis=0), 6)
    levels /= FLOOR * (usual + 0.3 * usual.mean()) + TINY
    return np.log1p(levels, out=levels)
