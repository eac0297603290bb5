"""Finds the moments at which a sound starts."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fliperama.services.songs.analysis.audio import DecodedAudio
from fliperama.services.songs.analysis.curves import (
    TINY,
    Floats,
    gaussian_blur,
    local_maxima,
    moving_average,
)
from fliperama.services.songs.analysis.spectrum import FLOOR, Spectrum

BASS_HZ, BODY_HZ = 140, 2500
APART_S = 0.035
MIN_RISE = 0.008
"""A mean rise of less than this, in nepers, is no sound at all."""
EARLY_S = 0.004
"""A rise shows this long before its sound, because a frame's window reaches past its middle."""
SEARCH = 14
"""How many fine steps, of about 0.7 ms, an attack may be from where its rise showed."""
SIDE = 10
BLOCK = 512


@dataclass(frozen=True)
class Onsets:
    pulse: Floats
    """How much starts in each frame, evened out between loud and quiet parts."""
    step_s: float
    times: Floats
    """In seconds, rising. This and all that follow have a value for each onset."""
    clarity: Floats
    """How far it stands out of what was sounding."""
    weight: Floats
    """Its height in `pulse`."""
    bass: Floats
    """How much louder it made the low band: kicks and bass notes."""
    body: Floats
    """The same for the middle band: snares, chords and voices."""
    level: Floats
    """How loud the song is just then, with 1 for its loud onsets."""
    pitch: Floats
    """The band around which it added sound."""


def find(sound: DecodedAudio, spectrum: Spectrum) -> Onsets:
    rise, bass, body, pitch = np.concatenate(
        [changes(levels, past, spectrum.hz) for levels, past in spectrum.rises()], axis=1
    )
    second = 1 / spectrum.step_s
    rise = gaussian_blur(rise, 0.8)
    rise = np.maximum(rise - moving_average(rise, 0.1 * second), 0)
    usual = np.sqrt(moving_average(rise**2, 2 * second))
    pulse = rise / (usual + 0.3 * usual.mean() + TINY)
    frames = local_maxima(rise - MIN_RISE, round(APART_S * second))
    bass, body = moving_average(bass, 3), moving_average(body, 2)
    later = np.minimum(frames + 1, len(rise) - 1)
    level = spectrum.levels[np.minimum(frames + 2, len(rise) - 1)].mean(axis=1)
    return Onsets(
        pulse,
        spectrum.step_s,
        attack_times(sound, frames * spectrum.step_s + EARLY_S),
        rise[frames],
        pulse[frames],
        bass[later],
        body[later],
        level / (np.quantile(level, 0.9) + TINY) if len(level) else level,
        pitch[later],
    )


def changes(levels: Floats, past: Floats, hz: Floats) -> Floats:
    """For each frame: its rise as a ratio, what it adds to the bass and the body, and where."""
    ratio = np.log(np.maximum((levels + FLOOR) / (past + FLOOR), 1))
    added = np.maximum(levels - past, 0)
    bass = added[:, hz < BASS_HZ].sum(axis=1)
    body = added[:, (hz >= BASS_HZ) & (hz < BODY_HZ)].sum(axis=1)
    pitch = (added * np.arange(len(hz))).sum(axis=1) / (added.sum(axis=1) + TINY)
    return np.array([ratio.mean(axis=1), bass, body, pitch], np.float32)


def attack_times(sound: DecodedAudio, rough: Floats) -> Floats:
    """Refines each time with a 3 ms window, to where the power rises most sharply."""
    hop = max(2, round(sound.rate / 11_000) * 8)
    reach = (SEARCH + SIDE) * hop
    around = np.arange(-reach - 2 * hop, reach + 2 * hop)
    window = np.hanning(4 * hop).astype(np.float32)
    shifts = np.arange(-SEARCH, SEARCH + 1)
    times = rough.copy()
    for first in range(0, len(rough), BLOCK):
        middles = np.round(rough[first : first + BLOCK] * sound.rate).astype(int)
        pieces = sound.samples.take(middles[:, None] + around, mode="clip")
        frames = sliding_window_view(pieces, 4 * hop, axis=1)[:, ::hop]
        power = np.abs(np.fft.rfft(frames * window)) ** 2
        sums = np.cumsum(power + 0.003 * power.mean(axis=(1, 2), keepdims=True) + TINY, 1, float)
        sides = np.log(sums[:, SIDE:] - sums[:, :-SIDE])
        gain = np.maximum(sides[:, SIDE:] - sides[:, :-SIDE], 0).sum(axis=2)
        best = shifts[np.argmax(gain * (1 - 0.3 * (shifts / SEARCH) ** 2), axis=1)]
        times[first : first + BLOCK] = (middles + (best + 1.5) * hop) / sound.rate
    return times
