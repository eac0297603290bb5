"""Finds the bars, the changes of section and the most intense parts."""

from dataclasses import dataclass

import numpy as np

from fliperama.contracts.charts import Span
from fliperama.services.songs.analysis import grid, semitones
from fliperama.services.songs.analysis.curves import (
    TINY,
    Floats,
    Indices,
    Mask,
    local_maxima,
    moving_average,
    novelty,
)
from fliperama.services.songs.analysis.network import FRAMES_PER_BEAT, Activations
from fliperama.services.songs.analysis.onsets import Onsets
from fliperama.services.songs.analysis.spectrum import FLOOR, WINDOW_S, Spectrum

PHRASE_S = 7.5
FIRST_ATTACK_S, ATTACKS_APART_S, SECONDS_PER_ATTACK = 9, 12, 24
MIN_CHANGE = 0.06
"""In nepers per band. A smaller change does not start a new section."""
DANGER_SHARE = 0.15
DANGER_S = 6
KICK_WEIGHT, CHORD_WEIGHT, TIMBRE_WEIGHT = 1, 3.5, 6
"""Chosen on songs whose bars are known or can be guessed. See `docs/developers/charting.md`."""
MIN_WALTZ_MARGIN = 0.03
FAINTEST_DOWNBEAT, FAINTEST_KICK, FAINTEST_CHANGE = 0.02, 0.2, 0.003
"""Added to each sign of a bar's start, so that noise decides nothing in an unchanging loop."""


@dataclass(frozen=True)
class SongStructure:
    loudness: Floats
    """For each beat but the last, with 1 for the song's loud parts."""
    bar: int
    """Three beats or four."""
    downbeat: int
    """The first beat that starts a bar."""
    attacks: tuple[Span, ...]
    dangers: tuple[Span, ...]
    preview_ms: int


def find_structure(
    spectrum: Spectrum, levels: Floats, activations: Activations, onsets: Onsets, beats: Floats
) -> SongStructure:
    # Any later, and the start of a beat would leak into the one before.
    bands = spectrum.between(beats - WINDOW_S)
    timbre, loudness = np.log(bands + FLOOR), bands.mean(axis=1)
    loudness /= np.quantile(loudness, 0.8) + TINY
    period = grid.period_of(beats)
    bar = beats_per_bar(activations)
    phrase = bar * 2 ** max(0, round(np.log2(PHRASE_S / period / bar)))
    end_s = float(onsets.times[-1])
    # The song's own start and end would outweigh all its other changes.
    margin_s = 3 * bar * period
    is_inside = (beats[:-1] > onsets.times[0] + margin_s) & (beats[:-1] < end_s - margin_s)
    chords = semitones.chords(levels, beats - WINDOW_S)
    downbeat = first_downbeat(activations, chords, timbre, is_inside, bar)
    change = section_changes(timbre, bar, downbeat, phrase)
    owners = grid.positions(beats, onsets.times).astype(int)
    activity = np.bincount(owners, onsets.clarity, len(beats))[:-1]
    intensity = loudness + 0.3 * activity / (np.quantile(activity, 0.8) + TINY)
    zones = most_intense(intensity, beats, bar, downbeat, end_s)
    strikes = strongest_changes(change, beats, phrase, end_s)
    ends = beats[np.minimum(strikes + phrase, len(beats) - 1)].clip(max=end_s)
    attacks = tuple(map(span, beats[strikes - 1], ends))
    preview_ms = zones[0][0] if zones else 0
    return SongStructure(loudness, bar, downbeat, attacks, tuple(sorted(zones)), preview_ms)


def beats_per_bar(activations: Activations) -> int:
    """Whichever the network's downbeats repeat after, with the benefit of the doubt for four."""
    threes, fours = (
        np.ptp(by_beat(activations.downbeat[::FRAMES_PER_BEAT], bar)) for bar in (3, 4)
    )
    return 3 if threes > fours + MIN_WALTZ_MARGIN else 4


def first_downbeat(
    activations: Activations, chords: Floats, timbre: Floats, is_inside: Mask, bar: int
) -> int:
    """The first beat that starts a bar, by the network and by where chords and sound change."""

    def change(rows: Floats, reach: int) -> Floats:
        sizes: Floats = np.log(
            by_beat(novelty(rows, reach) ** 2 * is_inside, bar) + FAINTEST_CHANGE
        )
        return sizes

    scores = (
        by_beat(np.log(activations.downbeat[::FRAMES_PER_BEAT] + FAINTEST_DOWNBEAT), bar)
        + KICK_WEIGHT * np.log(by_beat(activations.kick[::FRAMES_PER_BEAT], bar) + FAINTEST_KICK)
        + CHORD_WEIGHT * change(chords, bar)
        + TIMBRE_WEIGHT * change(timbre, 2 * bar)
    )
    return int(np.argmax(scores))


def by_beat(values: Floats, bar: int) -> Floats:
    """The mean on each beat of a bar."""
    return np.array([values[at::bar].mean() for at in range(bar)])


def span(start_s: float, end_s: float) -> Span:
    return round(start_s * 1000), round(end_s * 1000)


def section_changes(timbre: Floats, bar: int, downbeat: int, phrase: int) -> Floats:
    """A change must be both sudden and lasting, and is likelier where phrases usually start."""
    change = np.cbrt(novelty(timbre, phrase) * novelty(timbre, 2 * bar) * novelty(timbre, bar))
    change[downbeat::bar] *= 1.15
    for length in (2 * bar, 4 * bar):
        starts = range(downbeat, length, bar)
        change[max(starts, key=lambda at: np.square(change[at::length]).sum()) :: length] *= 1.15
    return change


def strongest_changes(change: Floats, beats: Floats, phrase: int, end_s: float) -> Indices:
    """The beats that start the sections which most deserve an attack."""
    found = local_maxima(change - MIN_CHANGE, phrase // 2)
    found = found[(beats[found] >= FIRST_ATTACK_S) & (beats[found] <= end_s - PHRASE_S)]
    apart_s = max(ATTACKS_APART_S, (phrase + 2) * grid.period_of(beats))
    chosen: list[int] = []
    for beat in found[np.argsort(-change[found])]:
        if all(abs(beats[beat] - beats[other]) >= apart_s for other in chosen):
            chosen.append(beat)
    return np.sort(np.array(chosen[: round(end_s / SECONDS_PER_ATTACK)], int))


def most_intense(
    intensity: Floats, beats: Floats, bar: int, downbeat: int, end_s: float
) -> list[Span]:
    """Stretches of whole bars, well apart, the most intense first."""
    period = grid.period_of(beats)
    length = bar * max(1, round(DANGER_S / period / bar))
    heat = moving_average(intensity, length // 2)
    starts = np.arange(downbeat, len(beats) - length - 1, bar)
    starts = starts[(beats[starts] >= FIRST_ATTACK_S) & (beats[starts + length] <= end_s)]
    chosen: list[int] = []
    for start in starts[np.argsort(-heat[starts + length // 2])]:
        if all(abs(start - other) >= 2 * length for other in chosen):
            chosen.append(start)
    count = round(DANGER_SHARE * end_s / (length * period))
    return [span(beats[start], beats[start + length]) for start in chosen[:count]]
