"""Gathers the charts of one song, from one file or several, into a `Score`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from fliperama.contracts.charts import LONGEST_SONG_MS, MOST_NOTES, Sheet
from fliperama.contracts.flaws import BadSong, Flaw, Omission, Omitted
from fliperama.services.songs.listening.formats.stream import NO_LEAD_IN, LeadIn
from fliperama.services.songs.reading import limits
from fliperama.services.songs.reading.folding import Spot, fold
from fliperama.services.songs.reading.limits import LONGEST_NAME, Allowance
from fliperama.services.songs.reading.score import Score
from fliperama.services.songs.reading.text import clean

MOST_MODES_NAMED = 20


class Pulse(Protocol):
    def bpm(self, until_ms: int) -> float: ...

    def beats_ms(self, until_ms: int) -> tuple[int, ...]: ...


class Heading(NamedTuple):
    title: str
    artist: str
    audio_name: str
    preview_ms: float | None
    subtitle: str = ""


class Chart(NamedTuple):
    heading: Heading
    name: str
    author: str
    meter: float
    """How hard its author says it is, or 0."""
    moments: Mapping[int, set[Spot]]
    pulse: Pulse
    left_out: Counter[Omitted]


class Draft:
    def __init__(self, lead_in: LeadIn = NO_LEAD_IN) -> None:
        self.lead_in = lead_in
        self.charts = Allowance(limits.MOST_CHARTS, Flaw.TOO_MANY_CHARTS)
        self.notes = Allowance(limits.MOST_SONG_NOTES, Flaw.TOO_MANY_NOTES)
        self.changes = Allowance(limits.MOST_TIMING_CHANGES, Flaw.TOO_MANY_CHANGES)
        self._kept: list[tuple[Chart, Sheet]] = []
        self._modes: Counter[str] = Counter()
        self._failures: list[tuple[str, Flaw, str]] = []

    @contextmanager
    def trying(self, name: str) -> Iterator[None]:
        """One bad chart is left out, unless it uses up what the whole song is allowed."""
        try:
            yield
        except BadSong as bad:
            if any(limit.spent > limit.most for limit in (self.charts, self.notes, self.changes)):
                raise
            self._failures.append((clean(name, LONGEST_NAME), bad.flaw, bad.detail))

    def skip_mode(self, mode: str) -> None:
        mode = clean(mode, LONGEST_NAME) or "?"
        is_named = mode in self._modes or len(self._modes) < MOST_MODES_NAMED
        self._modes[mode if is_named else "?"] += 1

    def add(self, chart: Chart) -> None:
        if not chart.moments:
            return
        if min(chart.moments) < limits.EARLIEST_NOTE_MS:
            raise BadSong(Flaw.EARLY_NOTES, str(-limits.EARLIEST_NOTE_MS // 1000))
        if max(chart.moments) > LONGEST_SONG_MS:
            raise BadSong(Flaw.LATE_NOTES, str(LONGEST_SONG_MS // 60_000))
        if sum(min(len(spots), 2) for spots in chart.moments.values()) > MOST_NOTES:
            raise BadSong(Flaw.TOO_MANY_NOTES, str(MOST_NOTES))
        chart.left_out[Omitted.CHORDS] += sum(len(spots) > 2 for spots in chart.moments.values())
        name, author = clean(chart.name, LONGEST_NAME), clean(chart.author, LONGEST_NAME)
        self._kept.append((chart._replace(moments={}), Sheet(name, fold(chart.moments), author)))

    def score(self) -> Score:
        if not self._kept:
            raise self._why_empty()
        heading = self._kept[0][0].heading
        longest, last_sheet = max(self._kept, key=lambda kept: kept[1].notes[-1][0])
        end_ms = last_sheet.notes[-1][0]
        ranked = sorted(self._kept, key=lambda kept: (kept[0].meter, len(kept[1].notes)))
        preview = heading.preview_ms
        return Score(
            title=clean(heading.title),
            artist=clean(heading.artist),
            audio_name=clean(heading.audio_name),
            sheets=tuple(_named_apart([sheet for _, sheet in ranked])),
            bpm=round(longest.pulse.bpm(end_ms), 3),
            beats_ms=longest.pulse.beats_ms(end_ms),
            preview_ms=round(preview) if preview and 0 < preview < LONGEST_SONG_MS else None,
            omissions=self._omissions(),
            subtitle=clean(heading.subtitle),
        )

    def _why_empty(self) -> BadSong:
        if self._failures:
            return BadSong(*self._failures[0][1:])
        if self._modes:
            return BadSong(Flaw.OTHER_MODES, clean(", ".join(self._modes)))
        return BadSong(Flaw.NO_NOTES)

    def _omissions(self) -> tuple[Omission, ...]:
        counts = sum((chart.left_out for chart, _ in self._kept), Counter[Omitted]())
        return (
            *(Omission(what, counts[what]) for what in Omitted if counts[what]),
            *(Omission(Omitted.OTHER_MODE, count, mode) for mode, count in self._modes.items()),
            *(Omission(Omitted.BAD_CHART, 1, name) for name, _, _ in self._failures),
        )


def _named_apart(sheets: list[Sheet]) -> Iterator[Sheet]:
    taken = set()
    for sheet in sheets:
        name, copy = sheet.name, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{sheet.name[: LONGEST_NAME - 6]} ({copy})"
        taken.add(name.casefold())
        yield Sheet(name, sheet.notes, sheet.author)
