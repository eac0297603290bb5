"""Tells when each beat of a StepMania chart comes, and which beats are skipped."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from fliperama.services.songs.importers.limits import MAX_BEATS, MAX_MEASURES

TICKS_PER_BEAT = 48
"""StepMania puts every timing change on this grid."""
WARP_BPM = 9_999_999
"""Above it, no time passes."""
MIN_BEAT_MS = 50

Changes = Mapping[int, float]
"""By tick."""


def to_tick(beat: float) -> int:
    return math.floor(beat * TICKS_PER_BEAT + 0.5)


class TimingSegment(NamedTuple):
    """From one timing change to the next."""

    tick: int
    note_s: float
    """When a note on its first tick is pressed: after a delay, and before a stop."""
    start_s: float
    tick_s: float
    """Negative under a negative tempo, and 0 in a warp."""
    skips_until: float
    """The tick at which time has caught up with the furthest that it had reached."""
    pauses: bool
    bpm: float


class TickRanges:
    """Ranges of ticks, which may overlap."""

    def __init__(self, lengths_in_beats: Changes) -> None:
        self.edges: list[int] = []
        for start, length in sorted(lengths_in_beats.items()):
            end = start + to_tick(length)
            if self.edges and start <= self.edges[-1]:
                self.edges[-1] = max(self.edges[-1], end)
            elif end > start:
                self.edges += [start, end]

    def __contains__(self, tick: float) -> bool:
        return bisect_right(self.edges, tick) % 2 == 1


class TimingData:
    def __init__(
        self,
        start_s: float,
        bpms: Changes,
        stops: Changes,
        delays: Changes,
        warps: Changes,
        fakes: Changes,
    ) -> None:
        self._fakes = TickRanges(fakes)
        self._segments = list(_segments(start_s, bpms, stops, delays, TickRanges(warps)))
        self._ticks = [segment.tick for segment in self._segments]

    def ms(self, tick: float) -> int | None:
        """None where a note is skipped, or is only for show."""
        return None if tick in self._fakes else self._ms(tick)

    def end_ms(self, tick: float) -> int:
        """When a hold that ends on this tick is over. Skipped ticks take no time."""
        if (ms := self._ms(tick)) is not None:
            return ms
        segment = self._segments[bisect_right(self._ticks, tick) - 1]
        return round(max(segment.note_s, segment.start_s) * 1000)

    def _ms(self, tick: float) -> int | None:
        segment = self._segments[bisect_right(self._ticks, tick) - 1]
        if tick < segment.skips_until and not (tick == segment.tick and segment.pauses):
            return None
        if tick == segment.tick:
            return round(segment.note_s * 1000)
        return round((segment.start_s + (tick - segment.tick) * segment.tick_s) * 1000)

    def bpm(self, until_ms: int) -> float:
        lasts: Counter[float] = Counter()
        for segment, end in zip(self._segments, [*self._ticks[1:], math.inf], strict=True):
            if segment.tick_s > 0:
                length_ms = (end - segment.tick) * segment.tick_s * 1000
                left_ms = until_ms - segment.start_s * 1000
                lasts[segment.bpm] += round(max(0, min(length_ms, left_ms)))
        return max(lasts, key=lasts.__getitem__, default=60)

    def beats_ms(self, until_ms: int) -> tuple[int, ...]:
        times = (self._ms(beat * TICKS_PER_BEAT) for beat in range(MAX_MEASURES * 4))
        return audible_beats((ms for ms in times if ms is not None), until_ms)


def audible_beats(beats_ms: Iterable[int], until_ms: int) -> tuple[int, ...]:
    """The beats that are in the audio, and far enough apart to be heard."""
    kept: list[int] = []
    for ms in beats_ms:
        if ms > until_ms or len(kept) == MAX_BEATS:
            break
        if ms >= (kept[-1] + MIN_BEAT_MS if kept else 0):
            kept.append(ms)
    return tuple(kept)


def _segments(
    start_s: float, bpms: Changes, stops: Changes, delays: Changes, warps: TickRanges
) -> Iterator[TimingSegment]:
    """Negative tempos and stops turn the clock back. Notes are skipped until it has caught up."""
    bpm = bpms[max((tick for tick in bpms if tick <= 0), default=min(bpms))]
    now_s = furthest_s = start_s
    last, tick_s = 0, 0.0
    for tick in sorted(tick for tick in {0, *bpms, *stops, *delays, *warps.edges} if tick >= 0):
        now_s += (tick - last) * tick_s + delays.get(tick, 0)
        note_s = furthest_s = max(furthest_s, now_s)
        now_s += stops.get(tick, 0)
        pauses = now_s > furthest_s or (tick in delays and now_s == furthest_s)
        furthest_s = max(furthest_s, now_s)
        last, bpm = tick, bpms.get(tick, bpm)
        tick_s = 0 if tick in warps or bpm > WARP_BPM else 60 / bpm / TICKS_PER_BEAT
        skips_until = tick + round((furthest_s - now_s) / tick_s) if tick_s > 0 else math.inf
        yield TimingSegment(tick, note_s, now_s, tick_s, skips_until, pauses, bpm)
