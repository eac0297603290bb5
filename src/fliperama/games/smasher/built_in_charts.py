"""Makes a playable chart from a built-in song."""

from collections.abc import Mapping
from itertools import accumulate

from fliperama.games.smasher.built_in_songs import BOSSES, SONGS, BuiltInSong
from fliperama.games.smasher.chart import RUN_OUT_MS, RUN_UP_MS, Chart, Presentation
from fliperama.games.smasher.modes import (
    DIFFICULTIES,
    SECTIONS,
    STAGES_EACH,
    TAPS,
    song_and_level,
    style_of,
)

TUTORIAL_MS = 38_000
LESSON_LEAD_MS = 3_500

Timed = list[tuple[int, int]]


def chart_of(mode: str, options: Mapping[str, int]) -> Chart:
    """The chart with nothing at stake."""
    number, level = song_and_level(options)
    song, difficulty = SONGS[number], DIFFICULTIES[level]
    rate = options.get("rate", 100)
    first_ms, last_ms = _excerpt(song, mode, options.get("section", 0))
    from_ms = max(0, first_ms - RUN_UP_MS * rate // 100)

    def played(ms: int) -> int:
        return max(0, (ms - from_ms) * 100 // rate)

    moments = [(played(ms), n) for ms, n in song.charts[difficulty.id] if first_ms <= ms < last_ms]
    attacks = [(played(ms), played(end)) for ms, end in song.attacks if first_ms <= ms < last_ms]
    dangers = [(played(ms), played(until)) for ms, until in song.dangers if until > first_ms]
    written = song.holds[difficulty.id] if style_of(mode, options, None) != TAPS else []
    holds = [(played(ms), n * 100 // rate) for ms, n in written if first_ms <= ms < last_ms]
    ends_ms = [played(last_ms), *(ms + length_ms for ms, length_ms in holds)]
    indexes = dict(zip(dict(moments), accumulate(dict(moments).values(), initial=0), strict=False))
    show = Presentation(
        title=song.title,
        audio=f"songs/{song.id}.mp3",
        from_ms=from_ms,
        rate_percent=rate,
        beat_us=round(60e6 / song.bpm * 100 / rate),
        first_beat_ms=(song.first_beat_ms - from_ms) * 100 // rate,
        boss=number,
        boss_name=BOSSES[number],
        travel_ms=difficulty.travel_ms,
        lessons=_tutorial(moments, attacks, dangers)
        if mode == "tutorial"
        else _hold_lessons(options.get("stage", 0), moments, holds),
    )
    return Chart(
        length_ms=min(played(song.length_ms), max(ends_ms) + RUN_OUT_MS),
        moments=tuple(moments),
        attacks=tuple(attacks),
        dangers=tuple(dangers),
        health_percent=0,
        no_fail=True,
        items=0,
        show=show,
        holds=tuple((indexes[ms], length_ms) for ms, length_ms in holds),
    )


def _excerpt(song: BuiltInSong, mode: str, section: int) -> tuple[int, int]:
    if mode == "tutorial":
        return 0, TUTORIAL_MS
    bounds = [*(song.sections[name] for name in SECTIONS), song.length_ms]
    return (bounds[section - 1], bounds[section]) if section else (0, song.length_ms)


def _tutorial(moments: Timed, attacks: Timed, dangers: Timed) -> tuple[tuple[int, str], ...]:
    """The tutorial's lessons, each timed just before the first appearance of what it explains."""
    firsts = {
        "notes": LESSON_LEAD_MS,
        "doubles": next(ms for ms, count in moments if count == 2),
        "defence": attacks[0][0],
        "danger": dangers[0][0],
    }
    return tuple(sorted((ms - LESSON_LEAD_MS, name) for name, ms in firsts.items()))


def _hold_lessons(stage: int, moments: Timed, holds: Timed) -> tuple[tuple[int, str], ...]:
    """The second campaign's first stage teaches holds, and its second taps during them."""
    if stage == STAGES_EACH:
        return tuple((ms - LESSON_LEAD_MS, "holds") for ms, _ in holds[:1])
    busy = [ms for ms, length in holds if any(ms < other < ms + length for other, _ in moments)]
    is_next = stage == STAGES_EACH + 1
    return tuple((ms - LESSON_LEAD_MS, "taps-in-holds") for ms in busy[:1] if is_next)
