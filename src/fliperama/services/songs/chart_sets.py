"""Makes a song's sheets ready to play: a level for each, and a fight for an imported one."""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.charts import NoteChart, Span

LEVEL_NOTES_PER_SECOND = (1.9, 3.2)
"""Halfway between the built-in songs' levels."""
ATTACK_EVERY_MS = 24_000
ATTACK_CLEARANCE_MS = 300
RUSH_MS = 8_000
DANGER_MS = 6_000
DANGER_SHARE = 0.15


class ChartSummary(Struct, frozen=True):
    """What the library says of a chart."""

    name: str
    author: str
    level: int
    note_count: int


def automatic_labels(sheets: Sequence[NoteChart]) -> tuple[ChartSummary, ...]:
    return tuple(
        ChartSummary("", "", level, len(sheet.notes)) for level, sheet in enumerate(sheets)
    )


def imported_label(sheet: NoteChart) -> ChartSummary:
    seconds = max(1, (sheet.notes[-1][0] - sheet.notes[0][0]) / 1000)
    level = bisect_left(LEVEL_NOTES_PER_SECOND, len(sheet.notes) / seconds)
    return ChartSummary(sheet.name, sheet.author, level, len(sheet.notes))


def with_a_fight(sheet: NoteChart, beats_ms: Sequence[int]) -> NoteChart:
    """The notes stay. The boss attacks in their rests, and the busiest parts are dangerous."""
    times = [ms for ms, _ in sheet.notes]
    return replace(sheet, attacks=_attacks(times, beats_ms), dangers=_dangers(times))


def _attacks(times: list[int], beats_ms: Sequence[int]) -> tuple[Span, ...]:
    """Each comes on a free beat, shortly before the notes go on."""
    attacks: list[Span] = []
    earliest = times[0] + ATTACK_EVERY_MS // 2
    for beat in beats_ms:
        following = bisect_left(times, beat)
        if beat >= earliest and following < len(times):
            before, after = beat - times[following - 1], times[following] - beat
            if min(before, after) >= ATTACK_CLEARANCE_MS and after <= RUSH_MS // 4:
                attacks.append((beat, beat + RUSH_MS))
                earliest = beat + ATTACK_EVERY_MS
    return tuple(attacks)


def _dangers(times: list[int]) -> tuple[Span, ...]:
    def notes_from(start: int) -> int:
        return bisect_left(times, start + DANGER_MS) - bisect_left(times, start)

    starts = range(times[0], times[-1] - DANGER_MS, 2 * DANGER_MS)
    count = round((times[-1] - times[0]) * DANGER_SHARE / DANGER_MS)
    busiest = sorted(starts, key=notes_from, reverse=True)[:count]
    return tuple((start, start + DANGER_MS) for start in sorted(busiest))
