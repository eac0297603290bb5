"""Picks the moments of each difficulty, and which of them are doubles."""

from bisect import bisect, insort
from dataclasses import dataclass

import numpy as np

from fliperama.contracts.charts import Sheet
from fliperama.services.songs.listening import lanes
from fliperama.services.songs.listening.moments import Moments
from fliperama.services.songs.listening.sections import Form

FIRST_NOTE_MS = 2000
ATTACK_ROOM_MS = 260
DOUBLE_ROOM_MS = 200
LONGEST_REST_MS = 3000
"""What a rest lasts beyond this does not add to the number of notes wanted."""


@dataclass(frozen=True)
class Difficulty:
    name: str
    notes_a_second: float
    apart_ms: int
    double_share: float
    """Of its moments."""
    doubles_apart_ms: int
    strictness: float
    """How much a strong place in the bar counts against a strong sound."""


DIFFICULTIES = (
    Difficulty("easy", 1.2, 350, 0.06, 1800, 2.0),
    Difficulty("medium", 2.45, 160, 0.11, 900, 1.3),
    Difficulty("hard", 3.9, 105, 0.16, 400, 0.8),
)


def sheets(moments: Moments, form: Form, length_ms: int) -> tuple[Sheet, ...]:
    """Each has all the moments of the one before."""
    is_free = moments.ms >= FIRST_NOTE_MS
    for attack_ms, _ in form.attacks:
        is_free &= np.abs(moments.ms - attack_ms) > ATTACK_ROOM_MS
    seconds = (
        np.diff(moments.ms, prepend=0, append=length_ms).clip(max=LONGEST_REST_MS).sum() / 1000
    )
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
        made.append(Sheet(level.name, notes, attacks=form.attacks, dangers=form.dangers))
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


def doubles(moments: Moments, times: list[int], level: Difficulty, wanted: int) -> set[int]:
    """The accents that have room around them. Sparse music gets up to twice the usual share."""
    gaps = np.diff(times, prepend=-np.inf, append=np.inf)
    roomy = np.array(times)[np.minimum(gaps[:-1], gaps[1:]) >= DOUBLE_ROOM_MS]
    found = np.flatnonzero(np.isin(moments.ms, roomy))
    order = found[np.argsort(-(moments.accent * moments.rank**2)[found], kind="stable")]
    offers = moments.ms[order[: len(times) // 2]].tolist()
    most = round(2 * level.double_share * len(times))
    return set(spaced([], offers, level.doubles_apart_ms, min(wanted, most)))
