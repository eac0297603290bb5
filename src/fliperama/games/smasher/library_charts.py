"""Makes a playable chart from one in the song library. Its level decides the boss."""

from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from fliperama.contracts.charts import Span, audio_path, details_of, read_chart
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher.built_in_songs import BOSSES
from fliperama.games.smasher.chart import Chart, Presentation
from fliperama.games.smasher.modes import DIFFICULTIES, FIGHTS, RUN_OUT_MS, RUN_UP_MS
from fliperama.games.smasher.rules import REACH_MS

MAX_RUN_UP_MS = 10_000
USUAL_BEAT_MS = 500


def furnish(mode: str, options: dict[str, int], material: MaterialRef, blob: bytes) -> object:
    difficulty = DIFFICULTIES[min(2, details_of(material).level)]
    return replace(
        chart_of(material, blob, options.get("rate", 100)),
        health_percent=difficulty.health_percent if mode in FIGHTS else 0,
        no_fail=bool(options.get("no_fail", True)),
    ).as_material()


def chart_of(
    material: MaterialRef, blob: bytes, rate: int = 100, span_ms: Span | None = None
) -> Chart:
    """The chart with nothing at stake. `span_ms` fits it to other charts' first and last notes."""
    (stored, beats_ms), details = read_chart(material, blob), details_of(material)
    first_ms, last_ms = stored.notes[0].ms, stored.notes[-1].ms
    if span_ms:
        first_ms, last_ms = (ms + details.offset_ms for ms in span_ms)
    from_ms = max(min(0, first_ms - RUN_UP_MS), first_ms - MAX_RUN_UP_MS)

    def played(ms: int) -> int:
        return max(0, (ms - from_ms) * 100 // rate)

    beats = sorted({played(ms) for ms in beats_ms if from_ms <= ms <= last_ms})
    show = Presentation(
        title=material.title,
        audio=audio_path(details.audio),
        from_ms=from_ms,
        rate_percent=rate,
        beat_us=round(1000 * median([b - a for a, b in pairwise(beats)] or [USUAL_BEAT_MS])),
        first_beat_ms=beats[0] if beats else 0,
        boss=min(2, details.level),
        boss_name=BOSSES[min(2, details.level)],
        travel_ms=DIFFICULTIES[min(2, details.level)].travel_ms,
        beats_ms=tuple(beats),
    )
    return Chart(
        length_ms=played(last_ms) + REACH_MS + RUN_OUT_MS,
        moments=(),
        notes=tuple(note._replace(ms=played(note.ms)) for note in stored.notes),
        attacks=tuple(
            (played(ms), played(until)) for ms, until in stored.attacks if first_ms < ms < last_ms
        ),
        dangers=tuple((played(ms), played(until)) for ms, until in stored.dangers),
        health_percent=0,
        no_fail=True,
        items=0,
        show=show,
    )
