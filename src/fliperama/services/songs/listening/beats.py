"""Decides where the beats are, and how sure that is."""

from dataclasses import dataclass

import numpy as np

from fliperama.contracts.charts import Doubt
from fliperama.services.songs.listening import drift, grid, tempo
from fliperama.services.songs.listening.curves import TINY, Floats, averaged
from fliperama.services.songs.listening.onsets import Onsets

SLOWEST_BPM, FASTEST_BPM = 30, 400
LEEWAY, TYPED_LEEWAY = 0.02, 0.012
"""By what share the exact tempo may differ from one that was found, or typed."""
TAP_LAG_S = 0.04
STEADY_ENOUGH = 0.85
"""A grid that bends always fits a little better. A steady one needs this share of its grip."""
SURE_STEADY, SURE_BENDING = 0.3, 0.6
"""The grips below which the tempo is a guess."""
SURE_PHASE = 1.15


@dataclass(frozen=True)
class Beats:
    times: Floats
    """In seconds, from before the song until after it."""
    bpm: float
    is_steady: bool
    doubts: tuple[Doubt, ...]


def find(onsets: Onsets, length_s: float, bpm: float | None, taps: Floats) -> Beats:
    rough, leeway = first_guess(onsets, bpm, taps)
    period = grid.exact_period(onsets, rough, leeway)
    straight = grid.fitted(grid.steady(period, length_s), onsets)
    bending = drift.follow(onsets, rough if leeway <= LEEWAY else period)
    is_steady = holds(straight, bending, onsets)
    times = straight if is_steady else bending
    held = np.average(grid.grip(times, onsets), weights=onsets.weight**2)
    phase, lead = tapped_phase(times, onsets, taps) if len(taps) else heard_phase(times, onsets)
    times = grid.times_at(times, np.arange(len(times) - 1) + phase)
    doubts: tuple[Doubt, ...] = ()
    if held < (SURE_STEADY if is_steady else SURE_BENDING):
        doubts = (Doubt.TEMPO,)
    elif lead < SURE_PHASE:
        doubts = (Doubt.BEAT,)
    return Beats(
        times, 60 / grid.period_of(times[3:-3] if len(times) > 8 else times), is_steady, doubts
    )


def first_guess(onsets: Onsets, bpm: float | None, taps: Floats) -> tuple[float, float]:
    """The period, and by what share it may be off."""
    if bpm and bpm > 0:
        period, leeway = 60 / bpm, TYPED_LEEWAY
    else:
        period, leeway = tempo.tapped_period(taps) or (tempo.rough_period(onsets), LEEWAY)
    return min(max(period, 60 / FASTEST_BPM), 60 / SLOWEST_BPM), leeway


def holds(straight: Floats, bending: Floats, onsets: Onsets) -> bool:
    """Whether the steady grid does about as well as the bending one, in nearly every part."""
    weights = onsets.weight**2
    ours, theirs = (weights * grid.grip(each, onsets) for each in (straight, bending))
    mass = averaged(weights, 30)
    is_lost = averaged(theirs - ours, 30) > 0.4 * mass
    return bool(ours.sum() >= STEADY_ENOUGH * theirs.sum() and is_lost.mean() < 0.08)


def heard_phase(beats: Floats, onsets: Onsets) -> tuple[float, float]:
    """The slot with the kicks and snares, and how many times likelier it is than the next."""
    slots = grid.slots(beats, onsets)
    bins = np.round(slots * grid.BINS).astype(int)
    bass, body, clarity = (
        grid.folded(beats, onsets.times, each)[bins]
        for each in (onsets.bass, onsets.body, onsets.clarity)
    )
    scores = bass + body + clarity / 2
    runner_up = np.sort(scores)[-2] if len(scores) > 1 else 0
    return float(slots[np.argmax(scores)]), float(scores.max() / (runner_up + TINY))


def tapped_phase(beats: Floats, onsets: Onsets, taps: Floats) -> tuple[float, float]:
    """The slot that the taps point to. Between two that are about as close, the stronger."""
    slots = grid.slots(beats, onsets)
    turns = np.exp(2j * np.pi * grid.positions(beats, taps - TAP_LAG_S))
    aim = float(np.angle(turns.sum()) / (2 * np.pi))
    off_s = np.abs((slots - aim + 0.5) % 1 - 0.5) * grid.period_of(beats)
    if off_s.min() > 2.5 * TAP_LAG_S:
        return aim % 1, np.inf
    fold = grid.folded(beats, onsets.times, onsets.weight)
    scores = fold[np.round(slots * grid.BINS).astype(int)] * np.exp(-((off_s / 0.06) ** 2))
    return float(slots[np.argmax(scores)]), np.inf
