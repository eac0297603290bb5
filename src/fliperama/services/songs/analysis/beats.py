"""Decides where the beats are, and how sure that is."""

from dataclasses import dataclass

import numpy as np

from fliperama.contracts.song_faults import SongWarning
from fliperama.services.songs.analysis import beat_phase, grid, tempo, tempo_drift
from fliperama.services.songs.analysis.curves import Floats, moving_average
from fliperama.services.songs.analysis.onsets import Onsets
from fliperama.services.songs.analysis.spectrum import Spectrum
from fliperama.services.songs.analysis.tempo import LEEWAY

MIN_BPM, MAX_BPM = 30, 400
TYPED_LEEWAY = 0.012
"""By what share the exact tempo may differ from one that was typed."""
STEADY_ENOUGH = 0.85
"""A drifting grid always fits a little better. A steady one wins with this share of its fit."""
USUAL_JITTER_S = 0.018
"""How far musicians who play to a click track usually are from it."""
MIN_STEADY_FIT, MIN_DRIFTING_FIT = 0.15, 0.5
"""Below these mean fits the tempo is reported as a guess, before allowing for chance."""
CHANCE_FIT = 3
"""Chance alone can add this to a fit, divided by the square root of the number of onsets."""


@dataclass(frozen=True)
class Beats:
    times: Floats
    """In seconds, from before the song until after it."""
    bpm: float
    is_steady: bool
    warnings: tuple[SongWarning, ...]


def find(
    spectrum: Spectrum, levels: Floats, onsets: Onsets, bpm: float | None, taps: Floats
) -> Beats:
    """`levels` are those of `semitones`."""
    times, is_steady = choose_grid(onsets, *first_guess(spectrum, onsets, bpm, taps))
    if len(taps):
        slot, is_sure = beat_phase.from_taps(times, onsets, taps), True
    else:
        slot, is_sure = beat_phase.from_audio(times, onsets, levels)
    times = grid.shifted(times, slot)
    warnings: tuple[SongWarning, ...] = ()
    if not is_confident(
        times, onsets, MIN_STEADY_FIT if is_steady else MIN_DRIFTING_FIT + tempo_variation(times)
    ):
        warnings = (SongWarning.TEMPO,)
    elif not is_sure:
        warnings = (SongWarning.BEAT,)
    first, last = np.searchsorted(times, onsets.times[[0, -1]])
    played = times[first:last] if last - first > 1 else times
    return Beats(times, 60 / grid.period_of(played), is_steady, warnings)


def first_guess(
    spectrum: Spectrum, onsets: Onsets, bpm: float | None, taps: Floats
) -> tuple[float, float]:
    """The period, and by what share it may be off."""
    if bpm and bpm > 0:
        period, leeway = 60 / bpm, TYPED_LEEWAY
    else:
        period, leeway = tempo.period_from_taps(taps) or (
            tempo.period_from_audio(spectrum, onsets),
            LEEWAY,
        )
    return min(max(period, 60 / MAX_BPM), 60 / MIN_BPM), leeway


def choose_grid(onsets: Onsets, rough: float, leeway: float) -> tuple[Floats, bool]:
    """The better of a steady grid and a drifting one, and whether that is the steady one."""
    steady = grid.steady(onsets, rough, leeway)
    drifting = tempo_drift.follow(onsets, rough if leeway <= LEEWAY else grid.period_of(steady))
    ignores_hint = leeway == TYPED_LEEWAY and abs(grid.period_of(drifting) / rough - 1) > 2 * leeway
    if (
        ignores_hint
        or fits_as_well(steady, drifting, onsets)
        or only_follows_jitter(steady, drifting, onsets)
    ):
        return steady, True
    return drifting, False


def only_follows_jitter(steady: Floats, drifting: Floats, onsets: Onsets) -> bool:
    """Whether the drifting grid only follows loose playing, and never leaves the steady one."""
    places = grid.positions(steady, drifting[np.searchsorted(drifting, onsets.times)])
    phasors = np.exp(2j * np.pi * places)
    apart_s = (
        np.abs(np.angle(phasors * phasors.sum().conj())) / (2 * np.pi) * grid.period_of(steady)
    )
    is_close = (
        np.quantile(apart_s, 0.5) < USUAL_JITTER_S
        and np.quantile(apart_s, 0.9) < 3 * USUAL_JITTER_S
    )
    return bool(is_close) and is_confident(steady, onsets, MIN_STEADY_FIT)


def fits_as_well(steady: Floats, drifting: Floats, onsets: Onsets) -> bool:
    """Whether the steady grid fits about as well as the drifting one, in nearly every part."""
    weights = onsets.weight**2
    ours, theirs = (weights * grid.fit_scores(each, onsets) for each in (steady, drifting))
    is_lost = moving_average(theirs - ours, 30) > 0.4 * moving_average(weights, 30)
    return bool(ours.sum() >= STEADY_ENOUGH * theirs.sum() and is_lost.mean() < 0.08)


def is_confident(beats: Floats, onsets: Onsets, min_fit: float) -> bool:
    fit = np.average(grid.fit_scores(beats, onsets), weights=onsets.weight**2)
    return bool(fit >= min(min_fit + CHANCE_FIT / np.sqrt(len(onsets.times)), 0.9))


def tempo_variation(beats: Floats) -> float:
    """How uneven the beats are. The more a grid drifts, the better it can fit by chance."""
    return 1.5 * float(np.log(np.diff(beats)).std())
