"""Rhythm Smasher's modes and options, and the charts that are built for the built-in songs."""

from dataclasses import dataclass

from fliperama.contracts.charts import CHART_IDS
from fliperama.contracts.game import Mode, Option, translatable
from fliperama.games.smasher.built_in_songs import BOSSES, SONGS, BuiltInSong
from fliperama.games.smasher.chart import Chart, Presentation
from fliperama.games.smasher.rules import REACH_MS


@dataclass(frozen=True)
class Difficulty:
    id: str
    label: str
    health_percent: int
    travel_ms: int


DIFFICULTIES = (
    Difficulty("easy", translatable("Easy"), health_percent=60, travel_ms=2_000),
    Difficulty("medium", translatable("Medium"), health_percent=70, travel_ms=1_550),
    Difficulty("hard", translatable("Hard"), health_percent=85, travel_ms=1_200),
)
SECTIONS = {
    "intro": translatable("Intro"),
    "verse": translatable("Verse"),
    "build": translatable("Build-up"),
    "chorus": translatable("Chorus"),
    "bridge": translatable("Bridge"),
    "finale": translatable("Last chorus"),
    "outro": translatable("Outro"),
}
FIGHTS = ("fight", "campaign")
RUN_UP_MS = 2_500
RUN_OUT_MS = 1_000
TUTORIAL_MS = 38_000
LESSON_LEAD_MS = 3_500

SONG = Option(
    "song",
    translatable("Song"),
    {n: song.title for n, song in enumerate(SONGS)},
    default=0,
    material_ids=CHART_IDS,
)
LEVEL = Option(
    "difficulty",
    translatable("Difficulty"),
    {n: d.label for n, d in enumerate(DIFFICULTIES)},
    default=1,
    yields_to_material=True,
)
NO_FAIL = Option(
    "no_fail", translatable("Lives"), {0: translatable("Six"), 1: translatable("No-fail")}, 0
)
STAGE = Option("stage", translatable("Stage"), {n: str(n + 1) for n in range(len(SONGS))}, 0)
ITEMS = Option("items_won", "", {n: str(n) for n in range(4)}, 0, is_earned=True)
SECTION = Option(
    "section",
    translatable("Section"),
    dict(enumerate([translatable("Whole song"), *SECTIONS.values()])),
    default=0,
    yields_to_material=True,
)
RATE = Option("rate", translatable("Speed"), {n: f"{n}%" for n in range(50, 101, 10)}, 80)
WINDOWS = Option(
    "window_percent",
    translatable("Assist: wider timing"),
    {100: translatable("Off"), 150: "150%", 200: "200%"},
    default=100,
    is_assist=True,
)


def _solo(mode_id: str, label: str, *options: Option) -> Mode:
    is_fight, options = mode_id in FIGHTS, (*options, WINDOWS)
    return Mode(mode_id, label, (translatable("Player"),), (0,), options, "score", is_fight)


MODES = (
    _solo("fight", translatable("Free play"), SONG, LEVEL, NO_FAIL),
    _solo("attack", translatable("Score attack"), SONG, LEVEL, NO_FAIL),
    _solo("practice", translatable("Practice"), SONG, LEVEL, SECTION, RATE),
    _solo("campaign", translatable("Campaign"), STAGE, NO_FAIL, ITEMS),
    _solo("tutorial", translatable("Tutorial")),
    Mode(
        "duel",
        translatable("Duel"),
        seat_labels=(translatable("Player"), translatable("Player")),
        teams=(0, 1),
        options=(SONG, LEVEL, NO_FAIL, WINDOWS),
        score="damage",
        in_turns="attack",
    ),
)


def song_and_level(options: dict[str, int]) -> tuple[int, int]:
    """The indexes of the song and the difficulty.

    A campaign stage uses its own number for both, and the tutorial uses 0.
    """
    stage = options.get("stage", 0)
    return options.get("song", stage), options.get("difficulty", stage)


def furnish(mode: str, options: dict[str, int]) -> object:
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
        lessons=_lessons(moments, attacks, dangers) if mode == "tutorial" else (),
    )
    return Chart(
        length_ms=min(played(song.length_ms), played(last_ms) + REACH_MS + RUN_OUT_MS),
        moments=tuple(moments),
        attacks=tuple(attacks),
        dangers=tuple(dangers),
        health_percent=difficulty.health_percent if mode in FIGHTS else 0,
        no_fail=bool(options.get("no_fail", True)),
        items=options.get("items_won", 0),
        show=show,
    ).as_material()


def _excerpt(song: BuiltInSong, mode: str, section: int) -> tuple[int, int]:
    if mode == "tutorial":
        return 0, TUTORIAL_MS
    bounds = [*(song.sections[name] for name in SECTIONS), song.length_ms]
    return (bounds[section - 1], bounds[section]) if section else (0, song.length_ms)


def _lessons(
    moments: list[tuple[int, int]], attacks: list[tuple[int, int]], dangers: list[tuple[int, int]]
) -> tuple[tuple[int, str], ...]:
    """The tutorial's lessons, each timed just before the first appearance of what it explains."""
    firsts = {
        "notes": LESSON_LEAD_MS,
        "doubles": next(ms for ms, count in moments if count == 2),
        "defence": attacks[0][0],
        "danger": dangers[0][0],
    }
    return tuple(sorted((ms - LESSON_LEAD_MS, name) for name, ms in firsts.items()))
