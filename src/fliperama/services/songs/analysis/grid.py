"""Builds a constant-tempo grid of beats, and fits any grid to the onsets."""

import numpy as np

from fliperama.services.songs.analysis.curves import (
    TINY,
    Floats,
    gaussian_blur,
    local_maxima,
    nearest,
)
from fliperama.services.songs.analysis.onsets import Onsets

SUBDIVISIONS = (1, 2, 3, 4, 6, 8)
STEP_S = 0.005
BINS = 240
TOLERANCE_S = 0.012
"""How far players and measurements usually stray from the grid."""
SLOTS_APART_S = 0.045


def exact_period(onsets: Onsets, rough: float, leeway: float) -> float:
    """The period near `rough` at which the beat and its subdivisions have the most energy."""
    spikes = np.bincount(np.round(onsets.times.clip(0) / STEP_S).astype(int), onsets.weight)
    size = 1 << (4 * len(spikes)).bit_length()
    energy = np.abs(np.fft.rfft((spikes - spikes.mean()).astype(np.float32), size))
    rates = np.linspace(1 - leeway, 1 + leeway, 20_001) / rough
    bins = np.arange(len(energy))
    score = sum(
        np.interp(rates * split * size * STEP_S, bins, energy) ** 2 for split in SUBDIVISIONS
    )
    return float(1 / rates[np.argmax(score)])


def steady(onsets: Onsets, rough: float, leeway: float) -> Floats:
    """A constant-tempo grid. Like every grid, it extends past both ends of the song."""
    period = exact_period(onsets, rough, leeway)
    return fitted(np.arange(-3, len(onsets.pulse) * onsets.step_s / period + 5) * period, onsets)


def period_of(beats: Floats) -> float:
    return float((beats[-1] - beats[0]) / (len(beats) - 1))


def positions(beats: Floats, times: Floats) -> Floats:
    """Converts times in seconds to positions in beats."""
    return np.interp(times, beats, np.arange(len(beats)))


def times_at(beats: Floats, places: Floats) -> Floats:
    return np.interp(places, np.arange(len(beats)), beats)


def shifted(beats: Floats, part: float) -> Floats:
    """The grid that is later by this part of a beat."""
    return times_at(beats, np.arange(len(beats) - 1) + part)


def phase_histogram(
    beats: Floats, times: Floats, weights: Floats, tolerance_s: float = TOLERANCE_S
) -> Floats:
    """How much weight falls on each part of a beat, over all beats. The mean is 1."""
    bins = np.round(positions(beats, times) * BINS).astype(int) % BINS
    sums = np.bincount(bins, weights, BINS) + TINY
    return gaussian_blur(sums / sums.mean(), BINS * tolerance_s / period_of(beats), is_round=True)


def slots(beats: Floats, onsets: Onsets) -> Floats:
    """The parts of a beat on which this song plays, from 0 to 1: straight, swung or in threes."""
    fold = phase_histogram(beats, onsets.times, onsets.weight**2, TOLERANCE_S * 0.7)
    reach = min(BINS // 3, round(BINS * SLOTS_APART_S / period_of(beats)))
    found = local_maxima(np.tile(fold, 3), reach) - BINS
    found = found[(found >= 0) & (found < BINS)]
    least = min(max(2.5 * np.quantile(fold, 0.2), 0.03 * fold.max()), fold.max())
    return found[fold[found] >= least] / BINS if len(found) else np.zeros(1)


def offsets_from_grid(beats: Floats, parts: Floats, times: Floats) -> Floats:
    """By how many seconds each time is after the closest of these parts of a beat."""
    phases = positions(beats, times) % 1
    marks = np.concatenate([parts - 1, parts, parts + 1])
    late: Floats = (phases - marks[nearest(marks, phases)]) * period_of(beats)
    return late


def fitted(beats: Floats, onsets: Onsets, reach: float | None = None) -> Floats:
    """Pulls the grid onto the onsets: as one straight line, or bending over `reach` beats."""
    count = np.arange(len(beats))
    for tolerance_s in (2 * TOLERANCE_S, 1.5 * TOLERANCE_S, TOLERANCE_S):
        late = offsets_from_grid(beats, slots(beats, onsets), onsets.times)
        trust = onsets.weight**2 * np.exp(-0.5 * (late / tolerance_s) ** 2) + TINY
        places = positions(beats, onsets.times)
        if reach is None:
            beats = beats + np.polyval(np.polyfit(places, late, 1, w=np.sqrt(trust)), count)
            continue
        owners = np.round(places).astype(int)
        pull, mass = (
            np.bincount(owners, each, len(beats)).astype(float) for each in (trust * late, trust)
        )
        beats = beats + gaussian_blur(pull, reach) / (
            gaussian_blur(mass, reach) + 0.05 * mass.mean()
        )
    return beats


def fit_scores(beats: Floats, onsets: Onsets) -> Floats:
    """For each onset, how well it sits on the grid: 1 at best, and 0 on average by chance."""
    parts = slots(beats, onsets)

    def closeness(times: Floats) -> Floats:
        return np.exp(-0.5 * (offsets_from_grid(beats, parts, times) / (1.3 * TOLERANCE_S)) ** 2)

    chance = closeness(times_at(beats, 3 + np.arange(BINS) / BINS)).mean()
    held: Floats = (closeness(onsets.times) - chance) / (1 - chance + TINY)
    return held
