"""Picks the moments of each difficulty, and which of them are doubles."""

from bisect import bisect, insort
from dataclasses import dataclass

import numpy as np

from fliperama.contracts.charts import NoteChart
from fliperama.services.songs.analysis import lanes
from fliperama.services.songs.analysis.note_candidates import NoteCandidates
from fliperama.services.songs.analysis.sections import SongStructure

FIRST_NOTE_MS = 2000
ATTACK_ROOM_MS = 260
DOUBLE_ROOM_MS = 200
MAX_REST_MS = 3000
"""What a rest lasts beyond this does not add to the number of notes wanted."""


@dataclass(frozen=True)
class DensityTarget:
    name: str
    notes_a_second: float
    apart_ms: int
    double_share: float
    """Of its moments."""
    doubles_apart_ms: int
    strictness: float
    """How much a strong place in the bar counts against a strong sound."""


DIFFICULTIES = (
    DensityTarget("easy", 1.2, 350, 0.06, 1800, 2.0),
    DensityTarget("medium", 2.45, 160, 0.11, 900, 1.3),
    DensityTarget("hard", 3.9, 105, 0.16, 400, 0.8),
)


def sheets(moments: NoteCandidates, form: SongStructure, length_ms: int) -> tuple[NoteChart, ...]:
    """Each has all the moments of the one before."""
    is_free = moments.ms >= FIRST_NOTE_MS
    for attack_ms, _ in form.attacks:
        is_free &= np.abs(moments.ms - attack_ms) > ATTACK_ROOM_MS
    seconds = np.diff(moments.ms, prepend=0, append=length_ms).clip(max=MAX_REST_MS).sum() / 1000
    pitches = dict(zip(moments.ms.tolist(), moments.pitch.tolist(), strict=True))
    times: list[int] = []
    made = []
    for level in DIFFICULTIES:
        count = round(level.notes_a_second * seconds)
        wanted = max(1, round(count / (1 + level.double_share)))
        order = np.argsort(-moments.force * moments.rank**level.strictness, kind="stable")
        offers = moments.ms[order[is_free[order]]].tolist()
        # A few far apart come first, or parts with weaker beats would be left bare.
        times = spaced(times, offers[: 2 * wanted], round(1400 / level.notes_a_second), wanted)
        times = spaced(times, offers, level.apart_ms, wanted)
        accents = doubles(moments, times, level, count - len(times))
        notes = lanes.assign(times, [pitches[ms] for ms in times], accents)
        made.append(NoteChart(level.name, notes, attacks=form.attacks, dangers=form.dangers))
    return tuple(made)


def spaced(taken: list[int], offers: list[int], apart_ms: int, wanted: int) -> list[int]:
    """Adds the first offers that have room, until there are as many as wanted."""
    times = list(taken)
    for ms in offers:
        if len(times) >= wanted:
            break
        at = bisect(times, ms)
        if all(abs(ms - other) >= apart_ms for other in times[max(at - 1, 0) : at + 1]):
            insort(times, ms)
    return times


def doubles(
    moments: NoteCandidates, times: list[int], level: DensityTarget, wanted: int
) -> set[int]:
    """The accents that have room around them. Sparse music gets up to twice the usual share."""
    gaps = np.diff(times, prepend=-np.inf, append=np.inf)
    roomy = np.array(times)[np.minimum(gaps[:-1], gaps[1:]) >= DOUBLE_ROOM_MS]
    found = np.flatnonzero(np.isin(moments.ms, roomy))
    order = found[np.argsort(-(moments.accent * moments.rank**2)[found], kind="stable")]
    offers = moments.ms[order[: len(times) // 2]].tolist()
    most = round(2 * level.double_share * len(times))
    return set(spaced([], offers, level.doubles_apart_ms, min(wanted, most)))
