"""A raid's options, and its material: one song at each difficulty, and the fight's numbers."""

from itertools import pairwise
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from fliperama.contracts.charts import LEVELS, ChartSet
from fliperama.contracts.game import Mode, Option, translatable
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher import built_in_charts, library_charts, modes
from fliperama.games.smasher.built_in_songs import SONGS
from fliperama.games.smasher.chart import Chart, Time

MAX_DIFFICULTIES = 4
TAP_ALONG_MS = 19_000
"""`static/raid/tap-along.js` has what happens in this time."""
DOWN_BEATS = 8
MIN_DOWN_MS, MAX_DOWN_MS = 3_000, 6_000
PHASE_STARTS = ("chorus", "bridge", "finale")
PHASE_PERCENTS = (25, 50, 75)
"""Where the phases change in a song that has no named sections."""

Permille = Annotated[int, Meta(ge=1, le=2_000)]


class Strength(Struct, frozen=True, rename="camel"):
    """How hard the boss is. All but `counter` and `strike` are shares of a room's play."""

    min_pace: Permille
    """The boss expects at least this much of a perfect play, which mashing does not come near."""
    max_pace: Permille
    min_fury: Permille
    max_fury: Permille
    """The last phase asks for this much of the pace that the room has shown. The seed picks it."""
    counter: Permille = 15
    """The share of the boss's health that a parry takes."""
    strike: Permille = 50
    """The share of the boss's health that a full meter takes."""


STRENGTHS = (
    Strength(min_pace=100, max_pace=900, min_fury=760, max_fury=900),
    Strength(min_pace=150, max_pace=1_150, min_fury=860, max_fury=1_040),
    Strength(min_pace=450, max_pace=1_200, min_fury=950, max_fury=1_090),
)


class RaidMaterial(Struct, frozen=True, rename="camel"):
    charts: Annotated[tuple[Chart, ...], Meta(min_length=1, max_length=MAX_DIFFICULTIES)]
    """Easiest first. They have one length, and the same attacks and danger zones."""
    names: tuple[str, ...]
    start_ms: Time
    """When the tap-along ends, or 0 if there is none."""
    phases_ms: Annotated[tuple[Time, ...], Meta(max_length=10)]
    """When each phase after the first begins."""
    down_ms: Time
    strength: Strength


LEVEL = Option(
    "level",
    translatable("Boss"),
    dict(enumerate([translatable("Gentle"), translatable("Normal"), translatable("Fierce")])),
    default=1,
)
TEAMS = Option("teams", translatable("Teams"), {0: translatable("None"), 2: translatable("Two")}, 0)
TAP_ALONG = Option(
    "tap_along",
    translatable("Tap-along first"),
    {1: translatable("Yes"), 0: translatable("No")},
    default=1,
)
MODE = Mode("raid", translatable("Raid"), (), (), (modes.SONG, LEVEL, TEAMS, TAP_ALONG), "share")


def furnish(options: dict[str, int], provided: tuple[MaterialRef, bytes] | None) -> object:
    charts, names, phases_ms = _from_library(*provided) if provided else _built_in(options["song"])
    start_ms = TAP_ALONG_MS if options[TAP_ALONG.id] else 0
    bars_ms = DOWN_BEATS * charts[0].show.beat_us // 1000
    material = RaidMaterial(
        charts=tuple(_delayed(chart, start_ms) for chart in charts),
        names=tuple(names),
        start_ms=start_ms,
        phases_ms=tuple(ms + start_ms for ms in phases_ms),
        down_ms=min(MAX_DOWN_MS, max(MIN_DOWN_MS, bars_ms)),
        strength=STRENGTHS[options[LEVEL.id]],
    )
    return msgspec.json.decode(msgspec.json.encode(material))


def _built_in(song: int) -> tuple[list[Chart], list[str], list[int]]:
    charts = [
        built_in_charts.chart_of("attack", {"song": song, "difficulty": level})
        for level in range(len(modes.DIFFICULTIES))
    ]
    return (
        charts,
        list(LEVELS),
        [SONGS[song].sections[name] for name in PHASE_STARTS],
    )


def _from_library(material: MaterialRef, blob: bytes) -> tuple[list[Chart], list[str], list[int]]:
    """Any chart of a song stands for all of them. Of many, an even spread is offered."""
    stored = msgspec.json.decode(blob, type=ChartSet).charts
    by_size = sorted(range(len(stored)), key=lambda index: len(stored[index].notes))
    steps = range(MAX_DIFFICULTIES)
    offered = list(dict.fromkeys(by_size[n * (len(stored) - 1) // steps[-1]] for n in steps))
    first_ms = min(stored[index].notes[0].ms for index in offered)
    last_ms = max(stored[index].notes[-1].ms for index in offered)
    charts, names = [], []
    for level, index in enumerate(offered):
        ref = replace(material, details=material.details | {"index": index})
        chart = library_charts.chart_of(ref, blob, {}, span_ms=(first_ms, last_ms))
        travel_ms = modes.DIFFICULTIES[level].travel_ms
        charts.append(replace(chart, show=replace(chart.show, travel_ms=travel_ms)))
        name = stored[index].name or LEVELS[level]
        names.append(name.title() if name.title() in LEVELS else name)
    # The rests of the busiest chart are the likeliest to be rests in all.
    fought = next((chart for chart in reversed(charts) if chart.attacks), charts[-1])
    charts = [replace(chart, attacks=fought.attacks, dangers=fought.dangers) for chart in charts]
    # By notes and not by time, so that no phase falls in a long silence.
    notes = charts[0].notes
    starts = [0, *(notes[len(notes) * percent // 100].ms for percent in PHASE_PERCENTS)]
    return charts, names, [ms for before, ms in pairwise(starts) if ms > before]


def _delayed(chart: Chart, by_ms: int) -> Chart:
    show = replace(
        chart.show,
        from_ms=chart.show.from_ms - by_ms,
        first_beat_ms=chart.show.first_beat_ms + by_ms,
        beats_ms=tuple(ms + by_ms for ms in chart.show.beats_ms),
    )
    return replace(
        chart,
        length_ms=chart.length_ms + by_ms,
        moments=tuple((ms + by_ms, count) for ms, count in chart.moments),
        notes=tuple(note._replace(ms=note.ms + by_ms) for note in chart.notes),
        attacks=tuple((ms + by_ms, until + by_ms) for ms, until in chart.attacks),
        dangers=tuple((ms + by_ms, until + by_ms) for ms, until in chart.dangers),
        show=show,
    )
