"""Reads StepMania's .sm and .ssc files."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from fliperama.contracts.song_faults import BadSong, OmissionKind, SongFault
from fliperama.services.songs.importers import msd
from fliperama.services.songs.importers.authored_notes import AuthoredNote
from fliperama.services.songs.importers.lane_folding import column_spot
from fliperama.services.songs.importers.limits import MAX_CHARTS, MAX_LINES, MAX_MEASURES
from fliperama.services.songs.importers.song_builder import ParsedChart, SongBuilder, SongMetadata
from fliperama.services.songs.importers.stepmania_timing import TICKS_PER_BEAT, TimingData, to_tick
from fliperama.services.songs.importers.text import clean, number

Tags = dict[str, str]

COLUMNS = {"dance-single": 4, "dance-threepanel": 3}
SM_FIELDS = ("STEPSTYPE", "DESCRIPTION", "DIFFICULTY", "METER", "RADARVALUES", "NOTES")
OLD_NAMES = {"NOTES2": "NOTES", "FREEZES": "STOPS"}
TIMING_TAGS = ("BPMS", "STOPS", "DELAYS", "WARPS", "FAKES")
SPLIT_TIMING_VERSION = 0.7
"""From it on, a chart may have its own timing, and a warp gives its length instead of its end."""
PRESSED = "124"
HELD = "24"
TAIL = "3"
UNPLAYED = {"M": OmissionKind.MINES, "L": OmissionKind.LIFTS, "F": OmissionKind.FAKES}
ATTACK = re.compile(r"\{[^{}\n]*+\}")
KEYSOUND = re.compile(r"\[[^\[\]\n]*+\]")
TICKS_PER_MEASURE = 4 * TICKS_PER_BEAT
MIN_CHANGE = 1e-9


@dataclass
class StepChart:
    """One chart's tags."""

    tags: Tags
    is_open: bool = False

    def text(self, name: str) -> str:
        return msd.plain(self.tags.get(name, ""))


class Simfile:
    def __init__(self, stem: str, text: str) -> None:
        self._stem = stem
        self._song = StepChart({})
        self._charts: list[StepChart] = []
        self._is_ssc = False
        self._shared_timing: TimingData | None = None
        for tag in msd.tags(text):
            self._take(tag)
        if not self._charts and not self._song.tags.keys() & {"TITLE", "BPMS", "MUSIC"}:
            raise BadSong(SongFault.NOT_A_CHART)

    def _take(self, tag: msd.MsdTag) -> None:
        name = OLD_NAMES.get(tag.name, tag.name)
        if name == "NOTEDATA":
            self._is_ssc = True
            self._charts.append(StepChart({}))
        elif name == "NOTES" and not self._is_ssc:
            values = msd.fields(tag.value, len(SM_FIELDS))
            self._charts.append(StepChart(dict(zip(SM_FIELDS, values, strict=False)), tag.is_open))
        else:
            in_chart = self._is_ssc and "NOTES" not in self._charts[-1].tags
            owner = self._charts[-1] if in_chart else self._song
            owner.tags[name] = tag.value
            owner.is_open = tag.is_open

    def audio_names(self) -> list[str]:
        playable = [steps for steps in self._charts if steps.text("STEPSTYPE").lower() in COLUMNS]
        if len(playable) > MAX_CHARTS:
            raise BadSong(SongFault.TOO_MANY_CHARTS, str(MAX_CHARTS))
        return list(dict.fromkeys(map(self._audio_name, playable or [self._song])))

    def _audio_name(self, steps: StepChart) -> str:
        return steps.text("MUSIC") or self._song.text("MUSIC")

    def read(self, builder: SongBuilder, audio_names: Collection[str] | None = None) -> None:
        if self._song.is_open and not self._charts:
            raise BadSong(SongFault.CUT_OFF)
        for steps in self._charts:
            if audio_names is not None and self._audio_name(steps) not in audio_names:
                continue
            mode = steps.text("STEPSTYPE").lower()
            if mode not in COLUMNS and "NOTES" in steps.tags:
                builder.skip_mode(mode)
                continue
            builder.charts.spend()
            with builder.skipping_if_bad(_name(steps)):
                builder.add(self._chart(steps, builder))

    def _chart(self, steps: StepChart, builder: SongBuilder) -> ParsedChart:
        if "NOTES" not in steps.tags:
            raise BadSong(SongFault.CUT_OFF)
        timing, unreadable = self._timing(steps, builder)
        columns = COLUMNS[steps.text("STEPSTYPE").lower()]
        left_out = Counter({OmissionKind.BAD_LINES: unreadable})
        notes: list[AuthoredNote] = []
        open_holds: dict[int, int] = {}  # For a column, the index of the head that awaits a tail.
        for tick, column, kind in _notes(steps, columns):
            if kind == TAIL:
                if (index := open_holds.pop(column, None)) is not None:
                    hold_ms = max(0, timing.end_ms(tick) - notes[index].ms)
                    notes[index] = notes[index]._replace(hold_ms=hold_ms)
                continue
            builder.notes.spend()
            if kind in HELD:
                open_holds.pop(column, None)
            if kind in UNPLAYED:
                left_out[UNPLAYED[kind]] += 1
            elif (ms := timing.ms(tick)) is None:
                left_out[OmissionKind.FAKES] += 1
            else:
                if kind in HELD:
                    open_holds[column] = len(notes)
                notes.append(AuthoredNote(ms, column_spot(column, columns), column))
        song = self._song
        title = clean(song.text("TITLE")) or clean(song.text("TITLETRANSLIT")) or self._stem
        preview_ms = (number(song.text("SAMPLESTART")) or 0) * 1000
        audio_name, subtitle = self._audio_name(steps), song.text("SUBTITLE")
        metadata = SongMetadata(title, song.text("ARTIST"), audio_name, preview_ms, subtitle)
        return ParsedChart(
            metadata,
            _name(steps),
            self._author(steps),
            _meter(steps),
            columns,
            notes,
            timing,
            left_out,
        )

    def _author(self, steps: StepChart) -> str:
        """An .sm has no credit for each chart, so by custom its description is one."""
        described = steps.text("DESCRIPTION")
        if described.lower() in ("blank", "copied from", steps.text("DIFFICULTY").lower()):
            described = ""
        of_song = self._song.text("CREDIT")
        if self._is_ssc:
            return steps.text("CREDIT") or of_song or described
        if of_song and described and of_song.casefold() not in described.casefold():
            return f"{of_song} ({described})"
        return described or of_song

    @cached_property
    def _is_old(self) -> bool:
        version = number(self._song.text("VERSION"))
        return version is not None and version < SPLIT_TIMING_VERSION

    def _timing(self, steps: StepChart, builder: SongBuilder) -> tuple[TimingData, int]:
        """Also how many values could not be read, the first time that they are met."""
        own = {name: steps.tags[name] for name in TIMING_TAGS if steps.text(name)}
        offset = steps.text("OFFSET") or self._song.text("OFFSET")
        if (own or offset != self._song.text("OFFSET")) and not self._is_old:
            return self._build(own if "BPMS" in own else self._song.tags | own, offset, builder)
        if self._shared_timing:
            return self._shared_timing, 0
        timing, unreadable = self._build(self._song.tags, self._song.text("OFFSET"), builder)
        self._shared_timing = timing
        return timing, unreadable

    def _build(self, tags: Tags, offset: str, builder: SongBuilder) -> tuple[TimingData, int]:
        offset_s = number(offset.replace(",", ".").replace("\N{MINUS SIGN}", "-") or "0")
        if offset_s is None:
            raise BadSong(SongFault.BAD_VALUE, clean(f"#OFFSET:{offset}"))
        changes: dict[str, dict[int, float]] = {name: {} for name in TIMING_TAGS}
        unreadable = 0
        for name in TIMING_TAGS if self._is_ssc else ("BPMS", "STOPS", "DELAYS"):
            builder.changes.spend(tags.get(name, "").count(",") + 1)
            for pair in _pairs(tags.get(name, "")):
                if pair is None or (pair[1] < 0 and (self._is_ssc or name == "DELAYS")):
                    unreadable += 1
                elif abs(pair[1]) >= MIN_CHANGE:
                    changes[name][to_tick(pair[0])] = self._value(name, *pair)
        if not changes["BPMS"]:
            raise BadSong(SongFault.BAD_VALUE, clean(f"#BPMS:{tags.get('BPMS', '')}"))
        early_s = sum(s for tick, s in changes["STOPS"].items() if tick < 0 and not self._is_ssc)
        start_s = early_s - offset_s - builder.lead_in.stepmania_ms / 1000
        return TimingData(start_s, *changes.values()), unreadable

    def _value(self, name: str, beat: float, value: float) -> float:
        return value - beat if name == "WARPS" and self._is_old and value > beat else value


def _pairs(value: str) -> Iterator[tuple[float, float] | None]:
    """None for one that cannot be read."""
    for pair in filter(str.strip, value.split(",")):
        left, _, right = pair.partition("=")
        beat, amount = number(left), number(right)
        if beat is None or amount is None or "=" in right:
            yield None
        else:
            yield (beat / TICKS_PER_BEAT if left.rstrip()[-1] in "rR" else beat), amount


def _meter(steps: StepChart) -> int:
    return int(max(0, min(number(steps.text("METER")) or 0, 9999)))


def _name(steps: StepChart) -> str:
    level = clean(steps.text("DIFFICULTY"), 40).capitalize() or "Edit"
    name = f"{level} {_meter(steps) or ''}".strip()
    return f"{name} (3 panels)" if steps.text("STEPSTYPE").lower() == "dance-threepanel" else name


def _notes(steps: StepChart, columns: int) -> Iterator[tuple[float, int, str]]:
    """The tick, column and kind of each."""
    text = steps.tags["NOTES"]
    if text.count("{") + text.count("[") > MAX_LINES:
        raise BadSong(SongFault.TOO_MANY_NOTES, str(MAX_LINES))
    text = KEYSOUND.sub("", ATTACK.sub("", text))
    if text.count(",") >= MAX_MEASURES:
        raise BadSong(SongFault.TOO_MANY_MEASURES, str(MAX_MEASURES))
    # StepMania counts no measure between two commas that touch.
    measures = [measure for measure in text.strip().split(",") if measure]
    if steps.is_open and not _is_whole(_rows(text.rpartition(",")[2]), columns):
        raise BadSong(SongFault.CUT_OFF)
    for index, measure in enumerate(measures):
        rows = _rows(measure)
        for place, row in enumerate(rows):
            if row == "0000":
                continue
            tick = TICKS_PER_MEASURE * (index * len(rows) + place) / len(rows)
            for column, kind in enumerate(row[:columns]):
                if kind in PRESSED or kind == TAIL or kind in UNPLAYED:
                    yield tick, column, kind


def _rows(measure: str) -> list[str]:
    return [row for line in measure.split("\n") if (row := line.strip())]


def _is_whole(rows: list[str], columns: int) -> bool:
    """Tells a file that lacks only its last semicolon from one that stops short."""
    return bool(rows) and len(rows) % 4 == 0 and len(rows[-1]) >= columns
