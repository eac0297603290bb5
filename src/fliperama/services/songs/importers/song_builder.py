"""Gathers the charts of one song, from one file or several, into an `ImportedSong`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from fliperama.contracts.charts import MAX_NOTES, MAX_SONG_MS, NoteChart
from fliperama.contracts.song_faults import BadSong, ChartOmission, OmissionKind, SongFault
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.authored_notes import AuthoredNote, arrange, by_moment
from fliperama.services.songs.importers.imported_song import ImportedSong
from fliperama.services.songs.importers.lead_in import NO_LEAD_IN, LeadIn
from fliperama.services.songs.importers.limits import MAX_NAME_LENGTH, Budget
from fliperama.services.songs.importers.text import clean

MAX_MODES_NAMED = 20


class TempoMap(Protocol):
    def bpm(self, until_ms: int) -> float: ...

    def beats_ms(self, until_ms: int) -> tuple[int, ...]: ...


class SongMetadata(NamedTuple):
    title: str
    artist: str
    audio_name: str
    preview_ms: float | None
    subtitle: str = ""


class ParsedChart(NamedTuple):
    metadata: SongMetadata
    name: str
    author: str
    meter: float
    """How hard its author says it is, or 0."""
    columns: int
    """0 if its notes are not in columns."""
    notes: Sequence[AuthoredNote]
    tempo_map: TempoMap
    left_out: Counter[OmissionKind]


class SongBuilder:
    def __init__(self, lead_in: LeadIn = NO_LEAD_IN) -> None:
        self.lead_in = lead_in
        self.charts = Budget(limits.MAX_CHARTS, SongFault.TOO_MANY_CHARTS)
        self.notes = Budget(limits.MAX_SONG_NOTES, SongFault.TOO_MANY_NOTES)
        self.changes = Budget(limits.MAX_TIMING_CHANGES, SongFault.TOO_MANY_CHANGES)
        self._kept: list[tuple[ParsedChart, NoteChart]] = []
        self._modes: Counter[str] = Counter()
        self._failures: list[tuple[str, SongFault, str]] = []

    @contextmanager
    def skipping_if_bad(self, name: str) -> Iterator[None]:
        """Leaves out a chart that fails, unless it has used up a limit of the whole song."""
        try:
            yield
        except BadSong as bad:
            if any(
                limit.spent > limit.maximum for limit in (self.charts, self.notes, self.changes)
            ):
                raise
            self._failures.append((clean(name, MAX_NAME_LENGTH), bad.fault, bad.detail))

    def skip_mode(self, mode: str) -> None:
        mode = clean(mode, MAX_NAME_LENGTH) or "?"
        is_named = mode in self._modes or len(self._modes) < MAX_MODES_NAMED
        self._modes[mode if is_named else "?"] += 1

    def add(self, chart: ParsedChart) -> None:
        if not (moments := by_moment(chart.notes)):
            return
        if min(moments) < limits.EARLIEST_NOTE_MS:
            raise BadSong(SongFault.EARLY_NOTES, str(-limits.EARLIEST_NOTE_MS // 1000))
        if max(moments) > MAX_SONG_MS:
            raise BadSong(SongFault.LATE_NOTES, str(MAX_SONG_MS // 60_000))
        if sum(min(len(spots), 2) for spots in moments.values()) > MAX_NOTES:
            raise BadSong(SongFault.TOO_MANY_NOTES, str(MAX_NOTES))
        chart.left_out[OmissionKind.CHORDS] += sum(len(spots) > 2 for spots in moments.values())
        name, author = clean(chart.name, MAX_NAME_LENGTH), clean(chart.author, MAX_NAME_LENGTH)
        arranged, placed = arrange(moments, chart.columns)
        held = len(arranged.holds)
        chart.left_out[OmissionKind.HOLDS] += sum(note.hold_ms > 0 for note in placed) - held
        self._kept.append(
            (chart._replace(notes=placed), replace(arranged, name=name, author=author))
        )

    def build(self) -> ImportedSong:
        if not self._kept:
            raise self._why_empty()
        metadata = self._kept[0][0].metadata
        longest, last_chart = max(self._kept, key=lambda kept: kept[1].notes[-1].ms)
        end_ms = last_chart.notes[-1].ms
        ranked = sorted(self._kept, key=lambda kept: (kept[0].meter, len(kept[1].notes)))
        preview = metadata.preview_ms
        return ImportedSong(
            title=clean(metadata.title),
            artist=clean(metadata.artist),
            audio_name=clean(metadata.audio_name),
            charts=tuple(_named_apart([folded for _, folded in ranked])),
            bpm=round(longest.tempo_map.bpm(end_ms), 3),
            beats_ms=longest.tempo_map.beats_ms(end_ms),
            preview_ms=round(preview) if preview and 0 < preview < MAX_SONG_MS else None,
            omissions=self._omissions(),
            subtitle=clean(metadata.subtitle),
            authored=tuple(tuple(parsed.notes) for parsed, _ in ranked),
        )

    def _why_empty(self) -> BadSong:
        if self._failures:
            return BadSong(*self._failures[0][1:])
        if self._modes:
            return BadSong(SongFault.OTHER_MODES, clean(", ".join(self._modes)))
        return BadSong(SongFault.NO_NOTES)

    def _omissions(self) -> tuple[ChartOmission, ...]:
        counts = sum((chart.left_out for chart, _ in self._kept), Counter[OmissionKind]())
        return (
            *(ChartOmission(what, counts[what]) for what in OmissionKind if counts[what]),
            *(
                ChartOmission(OmissionKind.OTHER_MODE, count, mode)
                for mode, count in self._modes.items()
            ),
            *(ChartOmission(OmissionKind.BAD_CHART, 1, name) for name, _, _ in self._failures),
        )


def _named_apart(charts: list[NoteChart]) -> Iterator[NoteChart]:
    taken = set()
    for chart in charts:
        name, copy = chart.name, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{chart.name[: MAX_NAME_LENGTH - 6]} ({copy})"
        taken.add(name.casefold())
        yield replace(chart, name=name)
