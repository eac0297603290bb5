"""Tells how long a slider lasts in osu!, which depends on the tempo and the speed at its start."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from fliperama.services.songs.importers.text import number

PIXELS_PER_BEAT = 100
DEFAULT_MULTIPLIER = 1.4
DEFAULT_BEAT_MS = 1000


class SliderTiming:
    """Values are clamped as osu! clamps them."""

    def __init__(self, timing_points: Iterable[str], multiplier: float | None) -> None:
        self._multiplier = _clamp(multiplier or DEFAULT_MULTIPLIER, 0.4, 3.6)
        beats, speeds = {}, {}
        for line in timing_points:
            start, beat = map(number, [*line.split(",", 2), ""][:2])
            if start is None or not beat:
                continue
            if beat < 0:
                speeds[start] = _clamp(-100 / beat, 0.1, 10)
            else:
                beats[start] = _clamp(beat, 6, 60_000)
                speeds.setdefault(start, 1)
        self._beats = sorted(beats.items()) or [(0, DEFAULT_BEAT_MS)]
        self._speeds = sorted(speeds.items())

    def length_ms(self, start_ms: float, slides: float, pixels: float) -> float:
        beat_ms = _value_at(self._beats, start_ms, self._beats[0][1])
        speed = _value_at(self._speeds, start_ms, 1)
        return max(1, slides) * pixels * beat_ms / (PIXELS_PER_BEAT * self._multiplier * speed)


def _value_at(changes: list[tuple[float, float]], ms: float, at_first: float) -> float:
    count = bisect_right(changes, ms, key=itemgetter(0))
    return changes[count - 1][1] if count else at_first


def _clamp(value: float, lowest: float, highest: float) -> float:
    return max(lowest, min(value, highest))
