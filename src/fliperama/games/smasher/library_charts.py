"""Makes a playable chart from one in the song library. Its level decides the boss."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median

from fliperama.contracts.charts import (
    LANES,
    WIDE_LANES,
    Note,
    NoteChart,
    Span,
    WrittenNote,
    audio_path,
    details_of,
    read_chart,
)
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher.built_in_songs import BOSSES
from fliperama.games.smasher.chart import RUN_OUT_MS, RUN_UP_MS, Chart, Presentation
from fliperama.games.smasher.modes import AS_WRITTEN, DIFFICULTIES, SECTIONS, TAPS, style_of

MAX_RUN_UP_MS = 10_000
USUAL_BEAT_MS = 500


def chart_of(
    material: MaterialRef, blob: bytes, options: Mapping[str, int], span_ms: Span | None = None
) -> Chart:
    """The chart with nothing at stake. `span_ms` fits it to other charts' first and last notes."""
    (stored, beats_ms), details = read_chart(material, blob), details_of(material)
    style, rate = style_of("", options, material), options.get("rate", 100)
    section = options.get("section", 0)
    notes = _section(_notes(stored, style), section)
    first_ms, last_ms = notes[0].ms, max(note.ms + note.hold_ms for note in notes)
    if span_ms:
        first_ms, last_ms = (ms + details.offset_ms for ms in span_ms)
    from_ms = first_ms - RUN_UP_MS
    if not section:  # A whole song begins at its start, unless that is long before the notes.
        from_ms = max(min(0, from_ms), first_ms - MAX_RUN_UP_MS)

    def played(ms: int) -> int:
        return max(0, (ms - from_ms) * 100 // rate)

    # At a high speed, two notes of one lane that were a millisecond apart become one.
    lengths_ms = {Note(played(ms), lane): hold_ms * 100 // rate for ms, lane, hold_ms in notes}
    ordered = sorted(lengths_ms)
    beats = sorted({played(ms) for ms in beats_ms if from_ms <= ms <= last_ms})
    show = Presentation(
        title=material.title,
        audio=audio_path(details.audio),
        from_ms=from_ms,
        rate_percent=rate,
        beat_us=round(1000 * median([b - a for a, b in pairwise(beats)] or [USUAL_BEAT_MS])),
        first_beat_ms=beats[0] if beats else 0,
        boss=details.level,
        boss_name=BOSSES[details.level],
        travel_ms=DIFFICULTIES[details.level].travel_ms,
        beats_ms=tuple(beats),
    )
    return Chart(
        length_ms=played(last_ms) + RUN_OUT_MS,
        moments=(),
        notes=tuple(ordered),
        attacks=tuple(
            (played(ms), played(until)) for ms, until in stored.attacks if first_ms < ms < last_ms
        ),
        dangers=tuple((played(ms), played(until)) for ms, until in stored.dangers),
        health_percent=0,
        no_fail=True,
        items=0,
        show=show,
        lanes=WIDE_LANES if style == AS_WRITTEN else LANES,
        holds=tuple((n, lengths_ms[note]) for n, note in enumerate(ordered) if lengths_ms[note]),
    )


def _notes(stored: NoteChart, style: int) -> Sequence[WrittenNote]:
    if style == AS_WRITTEN:
        return stored.written
    lengths_ms = {} if style == TAPS else dict(stored.holds)
    return [WrittenNote(*note, lengths_ms.get(n, 0)) for n, note in enumerate(stored.notes)]


def _section(notes: Sequence[WrittenNote], section: int) -> Sequence[WrittenNote]:
    """An upload's sections have about as many notes each, and part at the longest rest nearby."""
    size = len(notes) // len(SECTIONS)
    if not section or size < 2:
        return notes

    def rest_before(index: int) -> int:
        return notes[index].ms - notes[index - 1].ms

    near = (range(n * size - size // 3, n * size + size // 3 + 1) for n in range(1, len(SECTIONS)))
    bounds = [0, *(max(indexes, key=rest_before) for indexes in near), len(notes)]
    return notes[bounds[section - 1] : bounds[section]]
