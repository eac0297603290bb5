"""Turns the notes that an author wrote into a chart's two forms: folded, and as written."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fliperama.contracts.charts import (
    MAX_NOTES,
    MAX_SONG_MS,
    MIN_HOLD_MS,
    WIDE_LANES,
    NoteChart,
    WrittenNote,
)
from fliperama.services.songs.importers.lane_folding import Spot, fold

RELEASE_MS = 140
"""A folded hold ends at least this long before the next note in its lane."""


class AuthoredNote(NamedTuple):
    ms: int
    spot: Spot
    column: int | None
    """None in osu! standard, which has no columns."""
    hold_ms: int = 0
    """The author's length, or 0 for a tap."""
    lane: int = 0
    """Known once the chart is folded."""


Moments = Mapping[int, Sequence[AuthoredNote]]
"""The notes at each time, from left to right. The times rise."""


def by_moment(notes: Iterable[AuthoredNote]) -> Moments:
    """Of two notes at one time and spot, the longer is kept."""
    moments: defaultdict[int, list[AuthoredNote]] = defaultdict(list)
    for note in {(note.ms, note.spot): note for note in sorted(notes)}.values():
        moments[note.ms].append(note)
    return moments


def arrange(moments: Moments, columns: int) -> tuple[NoteChart, tuple[AuthoredNote, ...]]:
    """A chart with no name, and every note with its lane."""
    folded = fold({ms: [note.spot for note in row] for ms, row in moments.items()})
    lanes: defaultdict[int, list[int]] = defaultdict(list)
    for note in folded:
        lanes[note.ms].append(note.lane)
    rows = [_with_lanes(row, lanes[ms]) for ms, row in moments.items()]
    placed = tuple(note for row in rows for note in row)
    outer = [note for row in rows for note in (row if len(row) == 1 else (row[0], row[-1]))]
    narrow = _playable(
        [WrittenNote(note.ms, note.lane, note.hold_ms) for note in outer], RELEASE_MS, MIN_HOLD_MS
    )
    holds = tuple((index, note.hold_ms) for index, note in enumerate(narrow) if note.hold_ms)
    wide = placed if columns == WIDE_LANES and len(placed) <= MAX_NOTES else ()
    written = _playable(
        [WrittenNote(note.ms, note.column or 0, note.hold_ms) for note in wide], 1, 1
    )
    return NoteChart("", folded, holds=holds, written=written), placed


def _with_lanes(row: Sequence[AuthoredNote], lanes: Sequence[int]) -> list[AuthoredNote]:
    """Folding keeps a chord's outer notes. An inner one is given the lane of the nearer of them."""
    return [
        note._replace(lane=lanes[0] if 2 * place < len(row) else lanes[-1])
        for place, note in enumerate(row)
    ]


def _playable(
    notes: Sequence[WrittenNote], release_ms: int, min_hold_ms: int
) -> tuple[WrittenNote, ...]:
    """Shortens each hold to leave time for the next press, and makes a tap of a short one."""
    latest_end: dict[int, int] = {}
    kept = []
    for note in reversed(notes):
        hold_ms = min(note.hold_ms, latest_end.get(note.lane, MAX_SONG_MS) - note.ms)
        kept.append(WrittenNote(note.ms, note.lane, hold_ms if hold_ms >= min_hold_ms else 0))
        latest_end[note.lane] = note.ms - release_ms
    return tuple(reversed(kept))
