"""Gathers the charts of one song, from one file or several, into a `ImportedSong`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from fliperama.contracts.charts import MAX_NOTES, MAX_SONG_MS, NoteChart
from fliperama.contracts.song_faults import BadSong, ChartOmission, OmissionKind, SongFault
from fliperama.services.songs.analysis.formats.stream import NO_LEAD_IN, LeadIn
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.imported_song import ImportedSong
from fliperama.services.songs.importers.lane_folding import Spot, fold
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
    heading: SongMetadata
    name: str
    author: str
    meter: float
    """How hard its author says it is, or 0."""
    moments: Mapping[int, set[Spot]]
    pulse: TempoMap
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
    def trying(self, name: str) -> Iterator[None]:
        """One bad chart is left out, unless it uses up what the whole song is allowed."""
        try:
            yield
        except BadSong as bad:
            if any(limit.spent > limit.most for limit in (self.charts, self.notes, self.changes)):
                raise
            self._failures.append((clean(name, MAX_NAME_LENGTH), bad.flaw, bad.detail))

    def skip_mode(self, mode: str) -> None:
        mode = clean(mode, MAX_NAME_LENGTH) or "?"
        is_named = mode in self._modes or len(self._modes) < MAX_MODES_NAMED
        self._modes[mode if is_named else "?"] += 1

    def add(self, chart: ParsedChart) -> None:
        if not chart.moments:
            return
        if min(chart.moments) < limits.EARLIEST_NOTE_MS:
            raise BadSong(SongFault.EARLY_NOTES, str(-limits.EARLIEST_NOTE_MS // 1000))
        if max(chart.moments) > MAX_SONG_MS:
            raise BadSong(SongFault.LATE_NOTES, str(MAX_SONG_MS // 60_000))
        if sum(min(len(spots), 2) for spots in chart.moments.values()) > MAX_NOTES:
            raise BadSong(SongFault.TOO_MANY_NOTES, str(MAX_NOTES))
        chart.left_out[OmissionKind.CHORDS] += sum(
            len(spots) > 2 for spots in chart.moments.values()
        )
        name, author = clean(chart.name, MAX_NAME_LENGTH), clean(chart.author, MAX_NAME_LENGTH)
        self._kept.append(
            (chart._replace(moments={}), NoteChart(name, fold(chart.moments), author))
        )

    def score(self) -> ImportedSong:
        if not self._kept:
            raise self._why_empty()
        heading = self._kept[0][0].heading
        longest, last_sheet = max(self._kept, key=lambda kept: kept[1].notes[-1][0])
        end_ms = last_sheet.notes[-1][0]
        ranked = sorted(self._kept, key=lambda kept: (kept[0].meter, len(kept[1].notes)))
        preview = heading.preview_ms
        return ImportedSong(
            title=clean(heading.title),
            artist=clean(heading.artist),
            audio_name=clean(heading.audio_name),
            sheets=tuple(_named_apart([sheet for _, sheet in ranked])),
            bpm=round(longest.pulse.bpm(end_ms), 3),
            beats_ms=longest.pulse.beats_ms(end_ms),
            preview_ms=round(preview) if preview and 0 < preview < MAX_SONG_MS else None,
            omissions=self._omissions(),
            subtitle=clean(heading.subtitle),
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


def _named_apart(sheets: list[NoteChart]) -> Iterator[NoteChart]:
    taken = set()
    for sheet in sheets:
        name, copy = sheet.name, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{sheet.name[: MAX_NAME_LENGTH - 6]} ({copy})"
        taken.add(name.casefold())
        yield NoteChart(name, sheet.notes, sheet.author)
