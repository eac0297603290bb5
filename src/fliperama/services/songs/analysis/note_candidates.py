"""Rates each onset as a place for a note."""

from dataclasses import dataclass

import numpy as np

from fliperama.contracts.song_faults import SongWarning
from fliperama.services.songs.analysis import grid, sustain
from fliperama.services.songs.analysis.beats import Beats
from fliperama.services.songs.analysis.curves import (
    TINY,
    Floats,
    Indices,
    Mask,
    moving_average,
    nearest,
)
from fliperama.services.songs.analysis.onsets import MIN_RISE, Onsets
from fliperama.services.songs.analysis.sections import SongStructure
from fliperama.services.songs.analysis.spectrum import Spectrum

ON_GRID_S = 0.03
PULL_S = 0.012
"""How far a note may move from its sound towards the grid."""
QUIET = 0.06
"""No note goes where the song is below this share of its loud parts' level (-24 dB)."""
MAX_NOISE_FLOOR = 0.05
AUDIBLE, CERTAIN = 1.5, 2.8
"""Multiples of the noise floor. Between the two, a sound counts only if similar bars have it."""
MIN_RELATIVE_FORCE = 0.08
"""A sound needs this share of its neighbours' force, or a note on it would feel random."""
BEAT_RANKS = {3: (1, 0.8, 0.85), 4: (1, 0.88, 0.94, 0.88)}
SIMILAR_BARS = 6
"""With how many of the most similar bars each bar shares its rhythm."""


@dataclass(frozen=True)
class NoteCandidates:
    """Parallel arrays, with a value for every moment that could take a note, in order."""

    ms: Indices
    force: Floats
    """How strong its sound is among its neighbours, and wherever its bar recurs."""
    rank: Floats
    """1 on the first beat of a bar, and less the weaker its place."""
    accent: Floats
    pitch: Floats
    sustain_ms: Indices


def find(
    spectrum: Spectrum, onsets: Onsets, beats: Beats, structure: SongStructure
) -> NoteCandidates:
    slots = playable_slots(beats.times, onsets)
    marks = grid.times_at(beats.times, (np.arange(len(beats.times) - 1)[:, None] + slots).ravel())
    cells = nearest(marks, onsets.times)
    late = onsets.times - marks[cells]
    is_on_grid = np.abs(late) <= ON_GRID_S
    loudness = np.maximum(structure.loudness, moving_average(structure.loudness, 1))[
        cells // len(slots)
    ]
    margin = onsets.clarity / noise_floor(onsets, is_on_grid)
    own = strength(onsets) * (margin > AUDIBLE) * (loudness > QUIET) * (onsets.level > QUIET / 3)

    ranks = step_ranks(slots, structure.bar)
    bars, steps = np.divmod(cells + (structure.bar - structure.downbeat) * len(slots), len(ranks))
    shared, pitch, support = recurring(bars, steps, own * is_on_grid, onsets.pitch)
    force = np.where(is_on_grid, 0.3 * own + 0.7 * shared, 0.6 * own)
    usual = np.sqrt(moving_average(force**3, 25) / (moving_average(force, 25) + TINY)) + TINY

    # Where the grid does not fit the music, strong sounds get notes even off the grid.
    is_lost = moving_average(own**2 * is_on_grid, 12) < 0.6 * moving_average(own**2, 12)
    is_free = (is_lost & (own > 0.5)) | (SongWarning.TEMPO in beats.warnings)
    is_real = (
        (own > 0) & (force > MIN_RELATIVE_FORCE * usual) & ((margin > CERTAIN) | (support > 0.6))
    )
    kept = is_real & (is_on_grid | is_free)
    times = onsets.times - is_on_grid * late.clip(-PULL_S, PULL_S)
    return NoteCandidates(
        ms=np.round(1000 * times[kept]).astype(int),
        force=(force / usual**0.8 * np.minimum(loudness, 1) ** 0.3)[kept],
        rank=np.where(is_on_grid, ranks[steps], 0.5)[kept],
        accent=((own + force) * loudness)[kept],
        pitch=pitch[kept],
        sustain_ms=(1000 * sustain.lengths_s(spectrum, times[kept])).astype(int),
    )


def playable_slots(beats: Floats, onsets: Onsets) -> Floats:
    """The song's own slots, with the beat itself first."""
    slots = grid.slots(beats, onsets)
    margin = grid.SLOTS_APART_S / grid.period_of(beats)
    return np.append(0, slots[(slots > margin) & (slots < 1 - margin)])


def step_ranks(slots: Floats, bar: int) -> Floats:
    """Ranks each slot of a bar: beats highest, then straight or swung half-beats, then the rest."""
    ranks = np.full((bar, len(slots)), 0.4)
    ranks[:, np.argmin(np.abs(slots - 0.56))] = 0.6
    ranks[:, 0] = BEAT_RANKS[bar]
    return ranks.ravel()


def noise_floor(onsets: Onsets, is_on_grid: Mask) -> Floats:
    """How clear the onsets off the grid are. Those come from noise and distortion."""
    stray = np.where(is_on_grid, 0.0, np.minimum(onsets.clarity, MAX_NOISE_FLOOR))
    usual = moving_average(stray, 60) / (moving_average(np.where(is_on_grid, 0.0, 1.0), 60) + TINY)
    return np.maximum(usual, MIN_RISE)


def strength(onsets: Onsets) -> Floats:
    """About 1 for a strong sound. Drums and chords count for more than cymbals."""
    clarity, bass, body = (
        np.minimum(each / (np.quantile(each, 0.9) + TINY), 1.5)
        for each in (onsets.clarity, onsets.bass, onsets.body)
    )
    strengths: Floats = np.sqrt(clarity * (clarity + bass + body) / 3)
    return strengths


def recurring(
    bars: Indices, steps: Indices, own: Floats, pitch: Floats
) -> tuple[Floats, Floats, Floats]:
    """In the bars most like its own: an onset's mean strength and pitch, and how many have it."""
    rhythms, tunes = np.zeros((2, bars.max() + 1, steps.max() + 1), np.float32)
    pitch = (pitch - pitch.mean()) / (pitch.std() + TINY)
    np.add.at(rhythms, (bars, steps), own)
    np.add.at(tunes, (bars, steps), own * pitch)
    looks = np.hstack([rhythms, tunes / 2])
    similar = np.empty((len(looks), min(SIMILAR_BARS, len(looks))), int)
    for bar, look in enumerate(looks):
        similar[bar] = np.argsort(np.square(looks - look).sum(axis=1), kind="stable")[:SIMILAR_BARS]
    shared, tune, support = (
        each[similar].mean(axis=1)[bars, steps] for each in (rhythms, tunes, rhythms > 0)
    )
    return shared, np.where(own > 0, tune / (shared + TINY), pitch), support
