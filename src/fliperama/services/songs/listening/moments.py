"""Rates each onset as a place for a note."""

from dataclasses import dataclass

import numpy as np

from fliperama.contracts.charts import Doubt
from fliperama.services.songs.listening import grid
from fliperama.services.songs.listening.beats import Beats
from fliperama.services.songs.listening.curves import TINY, Floats, Indices, Mask, averaged, nearest
from fliperama.services.songs.listening.onsets import Onsets
from fliperama.services.songs.listening.sections import BAR, Form

ON_GRID_S = 0.03
PULL_S = 0.012
"""How far a note may move from its sound towards the grid."""
QUIET = 0.06
"""Of the loud parts' level: -24 dB."""
CLEAR = 0.05
"""A rise that steady noise does not reach."""
TWINS = 6
"""With how many of the most similar bars each bar shares its rhythm."""


@dataclass(frozen=True)
class Moments:
    """Each has a value for every moment that could take a note, in order."""

    ms: Indices
    force: Floats
    """How strong its sound is among its neighbours, and wherever its bar recurs."""
    rank: Floats
    """1 on the first beat of a bar, and less the weaker its place."""
    accent: Floats
    pitch: Floats


def rate(onsets: Onsets, beats: Beats, form: Form) -> Moments:
    slots = playable_slots(beats.times, onsets)
    places = (np.arange(len(beats.times) - 1)[:, None] + slots).ravel()
    marks = grid.times_at(beats.times, places)
    cells = nearest(marks, onsets.times)
    late = onsets.times - marks[cells]
    beat, slot = np.divmod(cells, len(slots))
    is_on_grid = np.abs(late) <= ON_GRID_S
    loudness = np.maximum(form.loudness, averaged(form.loudness, 1))[beat]
    is_real = is_audible(onsets, is_on_grid) & (loudness > QUIET)
    own = strength(onsets) * is_real

    bar, step = np.divmod(cells + (BAR - form.downbeat) * len(slots), BAR * len(slots))
    rhythms, pitches = np.zeros((2, bar.max() + 1, BAR * len(slots)), np.float32)
    np.maximum.at(rhythms, (bar, step), own * is_on_grid)
    pitches[bar[is_on_grid], step[is_on_grid]] = (onsets.pitch * own)[is_on_grid]
    twins = similar_bars(rhythms)
    shared = rhythms[twins].mean(axis=1)[bar, step]
    pitch = pitches[twins].mean(axis=1)[bar, step] / (shared + TINY)

    # Where the grid has lost the music, or never had it, the sounds speak for themselves.
    held = averaged(own**2 * is_on_grid, 12) / (averaged(own**2, 12) + TINY)
    is_free = (held < 0.6) | (Doubt.TEMPO in beats.doubts)
    force = np.where(is_on_grid, 0.3 * own + 0.7 * shared, 0.6 * own)
    rank = slot_ranks(slots)[slot] * np.where(slot, 1, BEAT_RANKS[step // len(slots)])
    times = onsets.times - is_on_grid * late.clip(-PULL_S, PULL_S)
    usual = np.sqrt(averaged(force**3, 25) / (averaged(force, 25) + TINY))
    evened = force / (usual + TINY) ** 0.8 * np.minimum(loudness, 1) ** 0.3
    kept = is_real & (is_on_grid | is_free)
    return Moments(
        np.round(1000 * times[kept]).astype(int),
        evened[kept],
        np.where(is_on_grid, rank, 0.5)[kept],
        ((own + force) * loudness)[kept],
        np.where(is_on_grid, pitch, onsets.pitch)[kept],
    )


BEAT_RANKS = np.array([1, 0.88, 0.94, 0.88])


def playable_slots(beats: Floats, onsets: Onsets) -> Floats:
    """The song's own slots, with the beat itself first."""
    slots = grid.slots(beats, onsets)
    margin = grid.SLOTS_APART_S / grid.period_of(beats)
    return np.append(0, slots[(slots > margin) & (slots < 1 - margin)])


def slot_ranks(slots: Floats) -> Floats:
    """The beat, then its half or its swung half, then the rest."""
    ranks = np.full(len(slots), 0.4)
    half = np.argmin(np.abs(slots - 0.56))
    ranks[half], ranks[0] = 0.6, 1
    return ranks


def is_audible(onsets: Onsets, is_on_grid: Mask) -> Mask:
    """Flutter and noise fall anywhere, so the onsets off the grid show how high they reach."""
    stray = ~is_on_grid * np.minimum(onsets.clarity, CLEAR)
    flutter = averaged(stray, 60) / (averaged(~is_on_grid * 1.0, 60) + TINY)
    return onsets.clarity > 1.6 * flutter


def strength(onsets: Onsets) -> Floats:
    """About 1 for a strong sound. Drums and chords count for more than cymbals."""
    clarity, bass, body = (
        np.minimum(each / (np.quantile(each, 0.9) + TINY), 1.5)
        for each in (onsets.clarity, onsets.bass, onsets.body)
    )
    return np.sqrt(clarity * (clarity + bass + body) / 3)


def similar_bars(rhythms: Floats) -> Indices:
    """For each bar, those whose rhythm is closest, itself included."""
    return np.array(
        [np.argsort(np.square(rhythms - each).sum(axis=1))[:TWINS].copy() for each in rhythms]
    )
