"""Decides where the beats are, and how sure that is."""

from dataclasses import dataclass

import numpy as np

from fliperama.contracts.song_faults import SongWarning
from fliperama.services.songs.analysis import drift, grid, phase, tempo
from fliperama.services.songs.analysis.curves import Floats, averaged
from fliperama.services.songs.analysis.onsets import Onsets
from fliperama.services.songs.analysis.spectrum import Spectrum
from fliperama.services.songs.analysis.tempo import LEEWAY

MIN_BPM, MAX_BPM = 30, 400
TYPED_LEEWAY = 0.012
"""By what share the exact tempo may differ from one that was typed."""
STEADY_ENOUGH = 0.85
"""A grid that bends always fits a little better. A steady one needs this share of its grip."""
LOOSE_S = 0.018
"""How far a band that plays to a click usually is from it."""
SURE_STEADY, SURE_BENDING = 0.15, 0.5
"""The grips below which the tempo is a guess, in a song with countless onsets."""
LUCK = 3
"""What luck adds to a grip is this over the root of the number of onsets."""
SURE_LEAD = 1.15


@dataclass(frozen=True)
class Beats:
    times: Floats
    """In seconds, from before the song until after it."""
    bpm: float
    is_steady: bool
    doubts: tuple[SongWarning, ...]


def find(spectrum: Spectrum, onsets: Onsets, bpm: float | None, taps: Floats) -> Beats:
    times, is_steady = lay(onsets, *first_guess(spectrum, onsets, bpm, taps))
    slot, lead = phase.heard(times, onsets, spectrum)
    if len(taps):
        slot, lead = phase.tapped(times, onsets, taps), np.inf
    times = grid.times_at(times, np.arange(len(times) - 1) + slot)
    doubts: tuple[SongWarning, ...] = ()
    if not is_sure(times, onsets, SURE_STEADY if is_steady else SURE_BENDING + unrest(times)):
        doubts = (SongWarning.TEMPO,)
    elif lead < SURE_LEAD:
        doubts = (SongWarning.BEAT,)
    first, last = np.searchsorted(times, onsets.times[[0, -1]])
    played = times[first:last] if last - first > 1 else times
    return Beats(times, 60 / grid.period_of(played), is_steady, doubts)


def first_guess(
    spectrum: Spectrum, onsets: Onsets, bpm: float | None, taps: Floats
) -> tuple[float, float]:
    """The period, and by what share it may be off."""
    if bpm and bpm > 0:
        period, leeway = 60 / bpm, TYPED_LEEWAY
    else:
        period, leeway = tempo.tapped_period(taps) or (tempo.heard_period(spectrum, onsets), LEEWAY)
    return min(max(period, 60 / MAX_BPM), 60 / MIN_BPM), leeway


def lay(onsets: Onsets, rough: float, leeway: float) -> tuple[Floats, bool]:
    """The better of a steady grid and a bending one, and whether that is the steady one."""
    straight = grid.steady(onsets, rough, leeway)
    bending = drift.follow(onsets, rough if leeway <= LEEWAY else grid.period_of(straight))
    disobeys = leeway == TYPED_LEEWAY and abs(grid.period_of(bending) / rough - 1) > 2 * leeway
    if disobeys or keeps_up(straight, bending, onsets) or wavers_around(straight, bending, onsets):
        return straight, True
    return bending, False


def wavers_around(straight: Floats, bending: Floats, onsets: Onsets) -> bool:
    """Whether the bending grid only follows loose playing, and never leaves the steady one."""
    places = grid.positions(straight, bending[np.searchsorted(bending, onsets.times)])
    hands = np.exp(2j * np.pi * places)
    apart_s = np.abs(np.angle(hands * hands.sum().conj())) / (2 * np.pi) * grid.period_of(straight)
    is_close = np.quantile(apart_s, 0.5) < LOOSE_S and np.quantile(apart_s, 0.9) < 3 * LOOSE_S
    return bool(is_close) and is_sure(straight, onsets, SURE_STEADY)


def keeps_up(straight: Floats, bending: Floats, onsets: Onsets) -> bool:
    """Whether the steady grid fits about as well as the bending one, in nearly every part."""
    weights = onsets.weight**2
    ours, theirs = (weights * grid.grip(each, onsets) for each in (straight, bending))
    is_lost = averaged(theirs - ours, 30) > 0.4 * averaged(weights, 30)
    return bool(ours.sum() >= STEADY_ENOUGH * theirs.sum() and is_lost.mean() < 0.08)


def is_sure(beats: Floats, onsets: Onsets, least_grip: float) -> bool:
    grip = np.average(grid.grip(beats, onsets), weights=onsets.weight**2)
    return bool(grip >= min(least_grip + LUCK / np.sqrt(len(onsets.times)), 0.9))


def unrest(beats: Floats) -> float:
    """The more a grid bends, the more it can fit by luck."""
    return 1.5 * float(np.log(np.diff(beats)).std())
