"""Builds a match's material: a song's chart, with the stakes and variations that were chosen."""

from collections.abc import Iterable, Mapping
from itertools import count, takewhile

from msgspec.structs import replace

from fliperama.contracts.charts import Note, details_of
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher import built_in_charts, library_charts, tactics
from fliperama.games.smasher.chart import LIVES, MAX_LENGTH_MS, MAX_MOMENTS, MAX_SPANS, Chart
from fliperama.games.smasher.lanes import assign_lanes
from fliperama.games.smasher.modes import DIFFICULTIES, FIGHTS, song_and_level


def furnish(mode: str, options: dict[str, int]) -> object:
    chart = built_in_charts.chart_of(mode, options)
    if mode == "daily":  # Everyone gets the same lanes.
        chart = chart.with_notes(assign_lanes(chart.moments, options["day"], chart.holds))
    return _finished(chart, mode, options, song_and_level(options)[1])


def furnish_from(mode: str, options: dict[str, int], material: MaterialRef, blob: bytes) -> object:
    chart = library_charts.chart_of(material, blob, options)
    return _finished(chart, mode, options, details_of(material).level)


def _finished(chart: Chart, mode: str, options: Mapping[str, int], level: int) -> object:
    chart = replace(
        chart,
        health_percent=DIFFICULTIES[level].health_percent if mode in FIGHTS else 0,
        no_fail=bool(options.get("no_fail", True)),
        items=options.get("items_won", 0),
        lives=1 if options.get("sudden_death") else LIVES,
        show=replace(chart.show, is_hidden=bool(options.get("hidden"))),
    )
    if options.get("mirror"):
        chart = _mirrored(chart)
    if options.get("tactics"):
        chart = tactics.with_tactics(chart)
    return _looped(chart, options.get("loops", 1)).as_material()


def _mirrored(chart: Chart) -> Chart:
    """Random lanes have no mirror image."""
    flipped = [Note(ms, chart.lanes - 1 - lane) for ms, lane in chart.notes]
    return chart.with_notes(flipped) if flipped else chart


def _looped(chart: Chart, times: int) -> Chart:
    """The chart so many times in a row, or as many as the limits on a chart allow."""
    period_ms, show = chart.length_ms, chart.show
    size = len(chart.notes) + sum(notes for _, notes in chart.moments)
    dangers = [(ms, min(until, period_ms)) for ms, until in chart.dangers if ms < period_ms]
    attacks = [(ms, min(until, period_ms)) for ms, until in chart.attacks]
    spans = max(1, len(attacks), len(dangers))
    times = min(times, MAX_LENGTH_MS // period_ms, MAX_MOMENTS // max(1, size), MAX_SPANS // spans)
    if times <= 1:
        return chart
    starts_ms = range(0, times * period_ms, period_ms)
    steady = (show.first_beat_ms + n * show.beat_us // 1000 for n in count())
    beats_ms = [ms for ms in takewhile(period_ms.__gt__, show.beats_ms or steady) if ms >= 0]

    def repeated(timed: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
        return tuple((ms + by, until + by) for by in starts_ms for ms, until in timed)

    return replace(
        chart,
        length_ms=times * period_ms,
        moments=tuple((ms + by, notes) for by in starts_ms for ms, notes in chart.moments),
        notes=tuple(Note(ms + by, lane) for by in starts_ms for ms, lane in chart.notes),
        holds=tuple((n + loop * size, ms) for loop in range(times) for n, ms in chart.holds),
        attacks=repeated(attacks),
        dangers=repeated(dangers),
        show=replace(
            show, loop_ms=period_ms, beats_ms=tuple(ms + by for by in starts_ms for ms in beats_ms)
        ),
    )
