"""Finds roughly how long a beat lasts, from the sound or from a person's taps."""

import numpy as np

from fliperama.services.songs.listening import grid
from fliperama.services.songs.listening.curves import TINY, Floats, blurred
from fliperama.services.songs.listening.onsets import Onsets

SLOWEST_BPM, LIKELIEST_BPM, FASTEST_BPM = 60, 125, 215
LONGEST_ECHO_S = 8.5
QUICKEST_TAP_S = 0.12


def echoes(onsets: Onsets) -> Floats:
    """How much the song is like itself, at each delay in frames."""
    pulse = blurred(onsets.pulse, 1.5)
    for accent in (onsets.bass, onsets.body):
        spikes = np.zeros(len(pulse))
        frames = np.round(onsets.times / onsets.step_s).astype(int).clip(0, len(pulse) - 1)
        spikes[frames] = np.minimum(accent, np.quantile(accent, 0.95))
        spikes = blurred(spikes, 2)
        pulse = pulse + 0.5 * spikes * onsets.pulse.std() / (spikes.std() + TINY)
    size = len(pulse) + round(LONGEST_ECHO_S / onsets.step_s)
    power = np.abs(np.fft.rfft(pulse - pulse.mean(), 1 << size.bit_length())) ** 2
    likeness: Floats = np.fft.irfft(power)[: size - len(pulse)]
    return likeness / (likeness[0] + TINY)


def heard_period(onsets: Onsets) -> float:
    """A true beat echoes after one, two and four beats, and splits in two or three."""
    likeness = echoes(onsets)
    bpm = np.geomspace(SLOWEST_BPM, FASTEST_BPM, 1200)

    def after(beats: float) -> Floats:
        return np.interp(beats * 60 / bpm / onsets.step_s, np.arange(len(likeness)), likeness)

    split = np.maximum(after(1 / 2) + after(1 / 4) / 2, after(1 / 3))
    score = after(1) + after(2) + after(4) + after(8) / 2 + split / 2
    liking = np.exp(-0.5 * (np.log2(bpm / LIKELIEST_BPM) / 0.9) ** 2)
    period = float(60 / bpm[np.argmax(score * liking)])
    return period / 2 if is_two_beats(onsets, period) else period


def is_two_beats(onsets: Onsets, period: float) -> bool:
    """Music seldom splits a beat in more than four."""
    if 120 / period > FASTEST_BPM:
        return False
    beats = grid.steady(onsets, period, 0.02)
    is_steady = np.average(grid.grip(beats, onsets), weights=onsets.weight**2) > 0.6
    return bool(is_steady) and len(grid.slots(beats, onsets)) > 4


def tapped_period(taps: Floats) -> tuple[float, float] | None:
    """The period, and by what share it may be off. Taps may skip beats, pause and bounce."""
    gaps = np.diff(taps)
    gaps = gaps[gaps >= QUICKEST_TAP_S]
    if len(gaps) < 2:
        return None
    usual = np.quantile(gaps, 0.4, method="lower")
    usual = gaps[np.abs(gaps / usual - 1) < 0.35].mean()
    beats = np.round(gaps / usual)
    is_regular = (beats >= 1) & (beats <= 2) & (np.abs(gaps / usual - beats) < 0.35)
    span_s = gaps[is_regular].sum()
    return float(span_s / beats[is_regular].sum()), float(np.clip(0.15 / span_s, 0.02, 0.1))
