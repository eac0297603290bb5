"""Rhythm Smasher's modes and options."""

from collections.abc import Mapping
from dataclasses import dataclass

from fliperama.contracts.charts import CHART_IDS, LANES, details_of
from fliperama.contracts.game import Mode, Option, translatable
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher.built_in_songs import SONGS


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
    Difficulty("expert", translatable("Expert"), health_percent=88, travel_ms=1_000),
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
STAGES_EACH = 3
"""The stages of a campaign, which are played on Easy, Medium and Hard."""
TAPS, HOLDS, AS_WRITTEN = range(3)
OFF_OR_ON = {0: translatable("Off"), 1: translatable("On")}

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
)
RATE = Option("rate", translatable("Speed"), {n: f"{n}%" for n in range(50, 101, 10)}, 80)
LOOPS = Option(
    "loops", translatable("Times in a row"), {1: "1", 3: "3", 10: "10"}, 1, is_optional=True
)
DAY = Option("day", "", {0: "0"}, 0, is_earned=True, is_day=True)
NOTES = Option(
    "notes",
    translatable("Notes"),
    {
        AS_WRITTEN: translatable("As written"),
        HOLDS: translatable("Three lanes"),
        TAPS: translatable("Three lanes, no holds"),
    },
    default=TAPS,
    is_optional=True,
    suggested=AS_WRITTEN,
)
TACTICS = Option(
    "tactics", translatable("The boss's own attacks"), OFF_OR_ON, 0, is_optional=True, suggested=1
)
SONG_SPEED = Option(
    "rate",
    translatable("Song speed"),
    {n: f"{n}%" for n in (75, 100, 125, 150)},
    100,
    is_optional=True,
)
MIRROR = Option("mirror", translatable("Mirror"), OFF_OR_ON, 0, is_optional=True)
HIDDEN = Option("hidden", translatable("Hidden notes"), OFF_OR_ON, 0, is_optional=True)
SUDDEN_DEATH = Option("sudden_death", translatable("Sudden death"), OFF_OR_ON, 0, is_optional=True)
VARIATIONS = (NOTES, SONG_SPEED, MIRROR, HIDDEN, SUDDEN_DEATH)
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
    _solo("fight", translatable("Boss fight"), SONG, LEVEL, NO_FAIL, TACTICS, *VARIATIONS),
    _solo("attack", translatable("Score attack"), SONG, LEVEL, NO_FAIL, *VARIATIONS),
    _solo("practice", translatable("Practice"), SONG, LEVEL, SECTION, RATE, LOOPS, NOTES, MIRROR),
    _solo("campaign", translatable("Campaign"), STAGE, NO_FAIL, ITEMS, TACTICS),
    _solo("tutorial", translatable("Tutorial")),
    Mode(
        "duel",
        translatable("Duel"),
        seat_labels=(translatable("Player"), translatable("Player")),
        teams=(0, 1),
        options=(SONG, LEVEL, NO_FAIL, NOTES, WINDOWS),
        score="damage",
        in_turns="attack",
    ),
    _solo("daily", translatable("Daily song"), DAY),
)


def song_and_level(options: Mapping[str, int]) -> tuple[int, int]:
    """The indexes of the song and the difficulty. The tutorial uses the first of each."""
    if "day" in options:
        return daily_choice(options["day"])
    stage = options.get("stage", 0)
    return options.get("song", stage), options.get("difficulty", stage % STAGES_EACH)


def daily_choice(day: int) -> tuple[int, int]:
    """Each song comes once in six days, at Medium and at Hard in turn."""
    return day % len(SONGS), 1 + (day + day // len(SONGS)) % 2


def style_of(mode: str, options: Mapping[str, int], material: MaterialRef | None) -> int:
    """The `NOTES` choice as far as it makes a difference to this chart."""
    wanted = AS_WRITTEN if mode in ("campaign", "daily") else options.get(NOTES.id, TAPS)
    if material:
        details = details_of(material)
        is_wide, has_holds = details.lanes > LANES, details.hold_count > 0
    else:
        song, level = song_and_level(options)
        is_wide, has_holds = False, bool(SONGS[song].holds[DIFFICULTIES[level].id])
    if wanted == AS_WRITTEN and is_wide:
        return AS_WRITTEN
    return HOLDS if wanted != TAPS and has_holds else TAPS


def extensions(mode: str, options: dict[str, int], material: MaterialRef | None) -> set[str]:
    style = style_of(mode, options, material)
    present = {"holds": style != TAPS or TACTICS.id in options, "four_lanes": style == AS_WRITTEN}
    return {name for name, is_present in present.items() if is_present}
