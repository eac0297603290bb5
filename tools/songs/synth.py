"""A wavetable synthesizer. Its tables hold no harmonic above the audible range, so none aliases."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tools.songs.audio import RATE, Audio, clock, fade_out, noise, pan

TABLE_SIZE = 8192
FILTER_POSITIONS = 8
MAX_HZ = 17_000

# One cycle of each wave, for a phase from 0 to 1. Distortion is part of the cycle, and so is
# band-limited with the rest.
WAVES: dict[str, Callable[[Audio], Audio]] = {
    "saw": lambda phase: 1 - 2 * phase,
    "square": lambda phase: np.where(phase < 0.5, 1.0, -1.0),
    "pulse": lambda phase: np.where(phase < 0.28, 1.0, -1.0),
    "glass": lambda phase: np.sin(2 * np.pi * phase + 1.5 * np.sin(8 * np.pi * phase)),
    "slap": lambda phase: (
        np.sin(2 * np.pi * phase + 0.9 * np.sin(14 * np.pi * phase)) + 0.8 - 1.6 * phase
    ),
    "growl": lambda phase: np.tanh(3 * (1 - 2 * phase) + 4 * (1 - 2 * (phase * 3 % 1))),
    "tine": lambda phase: (
        np.sin(2 * np.pi * phase + 1.1 * np.sin(2 * np.pi * phase))
        + 0.12 * np.sin(14 * np.pi * phase)
    ),
    # An 8-bit console's narrowest pulse, and its triangle of sixteen levels.
    "chip": lambda phase: np.where(phase < 0.125, 1.0, -1.0),
    "stairs": lambda phase: np.round(15 * np.abs(2 * phase - 1)) / 7.5 - 1,
}
FORMANT_WIDTH_HZ = 170


@dataclass(frozen=True)
class Patch:
    """A sound whose low-pass filter falls from `open_hz` to `closed_hz` as each note goes on."""

    wave: str
    open_hz: float
    closed_hz: float
    sweep_s: float = 0.08
    resonance: float = 0.9
    attack_s: float = 0.001
    decay_s: float = 0.15
    sustain: float = 0.5
    release_s: float = 0.03
    # The share of its last step for which a note is held. A gap lets the next attack stand out.
    gate: float = 0.65
    unison: int = 1
    detune_cents: float = 0
    vibrato_cents: float = 0
    # The levels of a sine under the wave, and of the tick of noise that starts a note.
    sine: float = 0
    pick: float = 0.25
    # The resonances of a vowel, which make the wave sound sung.
    formants_hz: tuple[float, ...] = ()
    # How far below its pitch a note starts, as a singer slides up to it.
    scoop_cents: float = 0


@lru_cache(maxsize=256)
def tables(patch: Patch, hz: float, brightness: float) -> Audio:
    """One cycle at each position of the filter, from closed to open."""
    spectrum = np.fft.rfft(WAVES[patch.wave]((np.arange(TABLE_SIZE) + 0.5) / TABLE_SIZE))
    harmonics = np.arange(len(spectrum)) * hz
    spectrum[(harmonics == 0) | (harmonics > MAX_HZ)] = 0
    for formant_hz in patch.formants_hz:
        spectrum *= 1 + 2 / (1 + ((harmonics - formant_hz) / FORMANT_WIDTH_HZ) ** 2)
    cutoffs = np.geomspace(patch.closed_hz * 4 ** (brightness - 1), patch.open_hz, FILTER_POSITIONS)
    ratio = harmonics / cutoffs[:, None]
    return np.fft.irfft(spectrum / np.hypot(1 - ratio**2, ratio / patch.resonance))


def oscillator(cycles: Audio, phase: Audio, openness: Audio) -> Audio:
    """Reads the tables, interpolating along the cycle and between the filter's positions."""
    column, across = np.divmod(phase * TABLE_SIZE, 1)
    row, up = np.divmod(openness * (FILTER_POSITIONS - 1.001), 1)
    left, below = column.astype(int) % TABLE_SIZE, row.astype(int)
    right = (left + 1) % TABLE_SIZE
    darker, brighter = (
        cycles[rows, left] * (1 - across) + cycles[rows, right] * across
        for rows in (below, below + 1)
    )
    return np.asarray(darker * (1 - up) + brighter * up)


@lru_cache(maxsize=256)
def note(patch: Patch, pitch: int, held_s: float, brightness: float) -> Audio:
    hz = 440 * 2 ** ((pitch - 69) / 12)
    time = clock(held_s + patch.release_s)
    cycles = tables(patch, hz, brightness)
    openness = np.exp(-time / patch.sweep_s)
    vibrato = patch.vibrato_cents * np.sin(2 * np.pi * 5.4 * time) * np.clip(time * 4 - 0.6, 0, 1)
    bend = vibrato - patch.scoop_cents * np.exp(-time / 0.05)
    random = np.random.default_rng(pitch)
    tone = np.zeros((2, len(time)))
    for spread in np.linspace(-1, 1, patch.unison) if patch.unison > 1 else [0.0]:
        phase = np.cumsum(hz * 2 ** ((bend + spread * patch.detune_cents) / 1200)) / RATE
        # The middle oscillator is the loudest, so that beating never hollows a note out.
        offset, level = (random.random(), 0.55) if spread else (0, 1)
        tone += level * pan(oscillator(cycles, phase + offset, openness), 0.85 * spread)
    tone += patch.sine * np.sin(2 * np.pi * hz * time)
    envelope = patch.sustain + (1 - patch.sustain) * np.exp(-time / patch.decay_s)
    tone = tone * envelope * np.minimum(time / patch.attack_s, 1)
    if patch.pick:
        tone += patch.pick * noise(len(time) / RATE, 2000, 12_000, pitch) * np.exp(-time / 0.005)
    return fade_out(tone, patch.release_s)
