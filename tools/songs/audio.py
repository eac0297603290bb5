"""The sample format, and the filters, noise and panning that work on it."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal

RATE = 44_100

# Mono has the shape (samples,) and stereo the shape (2, samples).
Audio = NDArray[np.float64]


def clock(seconds: float) -> Audio:
    """The time of each sample."""
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def band(audio: Audio, low_hz: float, high_hz: float) -> Audio:
    sections = signal.butter(2, (low_hz, high_hz), "bandpass", fs=RATE, output="sos")
    return np.asarray(signal.sosfilt(sections, audio))


def noise(seconds: float, low_hz: float, high_hz: float, seed: int) -> Audio:
    """Stereo noise of unit power, whose channels have enough in common to survive in mono."""
    left, right, both = np.random.default_rng(seed).standard_normal((3, round(seconds * RATE)))
    coloured = band(np.stack([left + both, right + both]), low_hz, high_hz)
    return coloured / float(coloured.std())


def pan(audio: Audio, position: float) -> Audio:
    """Places a sound between -1, the left, and 1, the right, at constant power."""
    angle = (position + 1) * np.pi / 4
    return np.asarray(audio * np.array([[np.cos(angle)], [np.sin(angle)]]) * np.sqrt(2))


def fade_out(audio: Audio, seconds: float) -> Audio:
    remaining = np.arange(audio.shape[-1])[::-1] / (seconds * RATE)
    return np.asarray(audio * np.sin(np.minimum(remaining, 1) * np.pi / 2) ** 2)
