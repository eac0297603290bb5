"""Delay, reverb and side-chain ducking."""

from collections.abc import Iterable

import numpy as np
from scipy import signal

from tools.songs.audio import RATE, Audio, band, clock

ECHOES = 5
FEEDBACK = 0.5
DUCK_LEAD_S = 0.012


def delay(audio: Audio, seconds: float) -> Audio:
    """Echoes that alternate between the sides and grow darker."""
    echoes = np.zeros_like(audio)
    echo = audio.mean(axis=0)
    for index in range(ECHOES):
        echo = band(echo, 250, 3200)
        offset = round((index + 1) * seconds * RATE)
        echoes[index % 2, offset:] += echo[:-offset] * FEEDBACK**index
    return echoes


def reverb(audio: Audio, decay_s: float) -> Audio:
    """A hall whose lows fall by 60 dB in `decay_s`, and whose highs fall sooner."""
    time = clock(decay_s)
    scatter = np.random.default_rng(0).standard_normal((2, len(time)))
    hall = band(scatter, 220, 2000) * 10 ** (-3 * time / decay_s)
    hall += 0.5 * band(scatter[::-1], 2000, 6000) * 10 ** (-6 * time / decay_s)
    hall *= np.clip((time - 0.02) / 0.04, 0, 1)
    hall /= np.sqrt((hall**2).sum(axis=1, keepdims=True)) * 3
    return np.asarray(signal.oaconvolve(audio, hall, axes=1)[:, : audio.shape[1]])


def ducking(samples: int, hits_s: Iterable[float], recovery_s: float) -> Audio:
    """A curve that rises to 1 just ahead of each hit, and then sinks back to 0."""
    lead = round(DUCK_LEAD_S * RATE)
    fall = np.cos(clock(recovery_s) / recovery_s * np.pi / 2) ** 2
    shape = np.concatenate([np.linspace(0, 1, lead), fall])
    curve = np.zeros(lead + samples + len(shape))
    for hit_s in hits_s:
        span = curve[round(hit_s * RATE) :][: len(shape)]
        np.maximum(span, shape, out=span)
    return curve[lead : lead + samples]
