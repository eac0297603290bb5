"""Turns some of a finished chart's notes into holds, without moving or removing any."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from fliperama.contracts.charts import MIN_HOLD_MS, NoteChart
from fliperama.services.songs.analysis import grid
from fliperama.services.songs.analysis.curves import Floats
from fliperama.services.songs.analysis.difficulties import ATTACK_ROOM_MS, DIFFICULTIES
from fliperama.services.songs.analysis.note_candidates import NoteCandidates

RELEASE_MS = 140
"""How long a thumb has to let go before it is needed again."""
MIN_SUSTAIN_MS = 380
"""A shorter sound is heard as a stroke."""
MAX_SHARE = 0.08
APART_MS = 1000


def add(
    charts: tuple[NoteChart, ...], candidates: NoteCandidates, beats: Floats
) -> tuple[NoteChart, ...]:
    """The charts of `DIFFICULTIES`, with holds that end on a quarter of a beat."""
    sustains_ms = dict(zip(candidates.ms.tolist(), candidates.sustain_ms.tolist(), strict=True))
    marks = grid.times_at(beats, np.arange(4 * len(beats) - 3) / 4)
    marks_ms = np.round(1000 * marks).astype(int).tolist()
    return tuple(
        replace(chart, holds=choose(chart, sustains_ms, marks_ms, level.one_thumb_ms))
        for chart, level in zip(charts, DIFFICULTIES, strict=True)
    )


def choose(
    chart: NoteChart, sustains_ms: Mapping[int, int], marks_ms: list[int], one_thumb_ms: int | None
) -> tuple[tuple[int, int], ...]:
    """The longest holds that fit. Each ends on one of the sorted `marks_ms`.

    Notes during a hold are at least `one_thumb_ms` apart. With `None`, there are none.
    """
    counts = Counter(note.ms for note in chart.notes)
    lengths = {}
    for index, (ms, _) in enumerate(chart.notes):
        if counts[ms] == 1 and sustains_ms[ms] >= MIN_SUSTAIN_MS:
            latest = latest_end(chart, index, ms + sustains_ms[ms], one_thumb_ms)
            marks_before = bisect_right(marks_ms, latest)
            if marks_before and (length := marks_ms[marks_before - 1] - ms) >= MIN_HOLD_MS:
                lengths[index] = length

    def is_apart(first: int, second: int) -> bool:
        return chart.notes[second].ms - chart.notes[first].ms - lengths[first] >= APART_MS

    chosen: list[int] = []
    for index in sorted(lengths, key=lambda each: -lengths[each]):
        if len(chosen) >= MAX_SHARE * len(chart.notes):
            break
        at = bisect_right(chosen, index)
        nearby = [*chosen[max(at - 1, 0) : at], index, *chosen[at : at + 1]]
        if all(is_apart(*pair) for pair in pairwise(nearby)):
            chosen.insert(at, index)
    return tuple((index, lengths[index]) for index in chosen)


def latest_end(chart: NoteChart, index: int, silent_ms: int, one_thumb_ms: int | None) -> int:
    """A hold ends with its sound, or before an attack or a note that needs its thumb."""
    head = chart.notes[index]
    end_ms = min([silent_ms, *(ms - ATTACK_ROOM_MS for ms, _ in chart.attacks if ms > head.ms)])
    for at in range(index + 1, len(chart.notes)):
        note = chart.notes[at]
        if note.ms >= end_ms + RELEASE_MS:
            break
        # The second note of a double is 0 ms after the first, so this also stops at doubles.
        gap_ms = note.ms - chart.notes[at - 1].ms
        if one_thumb_ms is None or gap_ms < one_thumb_ms or note.lane == head.lane:
            return note.ms - RELEASE_MS
    return end_ms
