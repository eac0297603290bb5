"""Reads osu!'s .osu files: standard and mania."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from fliperama.contracts.charts import LANES, MAX_SONG_MS
from fliperama.contracts.song_faults import BadSong, OmissionKind, SongFault
from fliperama.services.songs.importers.authored_notes import AuthoredNote
from fliperama.services.songs.importers.lane_folding import column_spot
from fliperama.services.songs.importers.limits import MAX_TAGS
from fliperama.services.songs.importers.osu_sliders import SliderTiming
from fliperama.services.songs.importers.song_builder import ParsedChart, SongBuilder, SongMetadata
from fliperama.services.songs.importers.stepmania_timing import MIN_BEAT_MS, audible_beats
from fliperama.services.songs.importers.text import clean, number

HEADER = re.compile(r"osu file format v(\d{1,4})", re.IGNORECASE)
SECTION = re.compile(r"^[ \t]*+\[(\w{1,20})\][ \t]*+(?://.*)?$", re.MULTILINE)
STANDARD, MANIA = 0, 3
OTHER_MODES = {1: "osu!taiko", 2: "osu!catch"}
CIRCLE, SLIDER, SPINNER, HOLD = 1, 2, 8, 128
WIDTH = 512
MAX_KEYS = 18
STACK_PIXELS = 3
OLD_VERSION, OLD_DELAY_MS = 4, 24
"""Up to this version, osu! adds this much to every time."""


class HitObject(NamedTuple):
    ms: int
    x: float
    y: float
    hold_ms: int


class TimingPoints:
    """The uninherited timing points: when each starts, and the length of its beat."""

    def __init__(self, points: dict[float, float]) -> None:
        self._points = sorted(points.items()) or [(0, 500)]

    def _spans(self, until_ms: int) -> Iterator[tuple[float, float, float]]:
        ends = [start for start, _ in self._points[1:]]
        for (start, beat), end in zip(self._points, [*ends, math.inf], strict=True):
            yield start, min(end, until_ms + 1), beat

    def bpm(self, until_ms: int) -> float:
        lasts: defaultdict[float, float] = defaultdict(float)
        for start, end, beat in self._spans(until_ms):
            lasts[round(60_000 / beat, 3)] += max(0, end - max(start, 0))
        return max(lasts, key=lasts.__getitem__)

    def beats_ms(self, until_ms: int) -> tuple[int, ...]:
        return audible_beats(self._beats(until_ms), until_ms)

    def _beats(self, until_ms: int) -> Iterator[int]:
        for index, (start, end, beat) in enumerate(self._spans(until_ms)):
            # The first tempo also holds before its point.
            first = start % beat if index == 0 or start < 0 else start
            yield from (round(first + n * beat) for n in range(math.ceil((end - first) / beat)))


class Beatmap:
    def __init__(self, stem: str, text: str) -> None:
        self._stem = stem
        header = HEADER.search(text, 0, 1000)
        self._delay_ms = OLD_DELAY_MS if header and int(header[1]) <= OLD_VERSION else 0
        parts = SECTION.split(text, MAX_TAGS)
        sections: defaultdict[str, list[str]] = defaultdict(list)
        for name, body in zip(parts[1::2], parts[2::2], strict=True):
            sections[name.lower()].append(body)
        self._sections = {name: "".join(bodies) for name, bodies in sections.items()}
        if "hitobjects" not in self._sections:
            raise BadSong(SongFault.CUT_OFF if header else SongFault.NOT_A_CHART)
        self._settings = {
            key.strip().lower(): value.strip()
            for section in ("general", "metadata", "difficulty")
            for key, _, value in (line.partition(":") for line in self._lines(section)[:1000])
        }

    def _lines(self, section: str) -> list[str]:
        lines = map(str.strip, self._sections.get(section, "").split("\n"))
        return [line for line in lines if line and not line.startswith("//")]

    def _text(self, *keys: str) -> str:
        return next(filter(None, (clean(self._settings.get(key, "")) for key in keys)), "")

    def audio_names(self) -> list[str]:
        return [self._text("audiofilename")]

    def read(self, builder: SongBuilder, audio_names: Collection[str] | None = None) -> None:
        mode = int(number(self._text("mode")) or STANDARD)
        if mode not in (STANDARD, MANIA):
            builder.skip_mode(OTHER_MODES.get(mode, f"Mode: {mode}"))
            return
        builder.charts.spend()
        name = self._text("version") or "Normal"
        with builder.skipping_if_bad(name):
            builder.add(self._chart(name, self._keys() if mode == MANIA else 0, builder))

    def _keys(self) -> int:
        keys = round(number(self._text("circlesize") or "5") or 0)
        if not 1 <= keys <= MAX_KEYS:
            raise BadSong(SongFault.BAD_VALUE, clean(f"CircleSize:{self._text('circlesize')}"))
        return keys

    def _chart(self, name: str, keys: int, builder: SongBuilder) -> ParsedChart:
        left_out: Counter[OmissionKind] = Counter()
        hits = sorted(self._hits(builder, left_out))
        notes = list(_in_columns(hits, keys) if keys else _on_playfield(hits))
        metadata = SongMetadata(
            self._text("title", "titleunicode") or self._stem,
            self._text("artist", "artistunicode"),
            self._text("audiofilename"),
            number(self._text("previewtime")),
        )
        if keys and f"{keys}k" not in name.lower():
            name = f"{name} {keys}K"
        return ParsedChart(
            metadata, name, self._text("creator"), 0, keys, notes, self._tempos(builder), left_out
        )

    def _shift_ms(self, builder: SongBuilder) -> int:
        return self._delay_ms - round(builder.lead_in.osu_ms)

    def _hits(self, builder: SongBuilder, left_out: Counter[OmissionKind]) -> Iterator[HitObject]:
        lines = self._lines("hitobjects")
        builder.notes.spend(len(lines))
        if lines and self._sections["hitobjects"].endswith(lines[-1]) and lines[-1].count(",") < 4:
            raise BadSong(SongFault.CUT_OFF)
        for line in lines:
            x, y, ms, kind = map(number, [*line.split(",", 4), "", "", ""][:4])
            if x is None or y is None or ms is None or kind is None:
                left_out[OmissionKind.BAD_LINES] += 1
            elif (bits := int(kind)) & (CIRCLE | SLIDER) or bits & (SPINNER | HOLD) == HOLD:
                hold_ms = 0 if bits & CIRCLE else self._hold_ms(line, ms, bool(bits & SLIDER))
                yield HitObject(round(ms) + self._shift_ms(builder), x, y, hold_ms)
            else:
                left_out[OmissionKind.SPINNERS if bits & SPINNER else OmissionKind.BAD_LINES] += 1
        if lines and left_out[OmissionKind.BAD_LINES] == len(lines):
            raise BadSong(SongFault.BAD_VALUE, clean(lines[0]))

    def _hold_ms(self, line: str, start_ms: float, is_slider: bool) -> int:
        """A length that is missing or unreadable makes a tap."""
        end_ms, slides, pixels = map(number, [*line.split(",", 8)[5:], "", "", ""][:3])
        if is_slider:
            length_ms = self._sliders.length_ms(start_ms, slides or 1, pixels or 0)
        else:
            length_ms = 0 if end_ms is None else end_ms - start_ms
        return round(max(0, min(length_ms, MAX_SONG_MS)))

    @cached_property
    def _sliders(self) -> SliderTiming:
        return SliderTiming(self._lines("timingpoints"), number(self._text("slidermultiplier")))

    def _tempos(self, builder: SongBuilder) -> TimingPoints:
        points = {}
        # Inherited points, which have a negative length, only change the speed of scrolling.
        lines = [line for line in self._lines("timingpoints") if ",-" not in line]
        builder.changes.spend(len(lines))
        for line in lines:
            start, beat = map(number, [*line.split(",", 2), ""][:2])
            if start is not None and beat is not None and MIN_BEAT_MS <= beat <= 60_000:
                points[start + self._shift_ms(builder)] = beat
        return TimingPoints(points)


def _in_columns(hits: list[HitObject], keys: int) -> Iterator[AuthoredNote]:
    for hit in hits:
        column = max(0, min(int(hit.x * keys // WIDTH), keys - 1))
        yield AuthoredNote(hit.ms, column_spot(column, keys), column, hit.hold_ms)


def _on_playfield(hits: list[HitObject]) -> Iterator[AuthoredNote]:
    """The lanes are the thirds of the playfield. A stack of circles is one spot, pressed again."""
    before, spot = None, (0.0, 0.0)
    for hit in hits:
        if not before or math.hypot(hit.x - before.x, hit.y - before.y) >= STACK_PIXELS:
            spot = (max(0, min(hit.x, WIDTH)) * LANES / WIDTH - 0.5, hit.y)
        before = hit
        yield AuthoredNote(hit.ms, spot, None, hit.hold_ms)
