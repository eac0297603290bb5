"""What a play is worth beyond its score: a grade, skill points and achievements."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from fliperama.contracts.career import Play, Progress
from fliperama.contracts.game import translatable
from fliperama.games.smasher import rules
from fliperama.games.smasher.modes import DIFFICULTIES, FIGHTS, STAGES_EACH

GRADES = ("F", "D", "C", "B", "A", "S")
GRADE_ACCURACIES = (0, 600, 750, 850, 950)
"""The least accuracy for each grade from D up, in tenths of a percent."""
RATING_PER_NOTE_A_SECOND = 1.75
"""`static/select/catalogue.js` rates charts by the same figure."""
SKILL_PLAYS = 10
SKILL_FADE = 0.8
MIN_SKILL_MS = 20_000
DAILIES_WANTED = 3


class Achievement(NamedTuple):
    id: str
    """Also the name of the look that it unlocks, in `static/looks.js`."""
    task: str
    look: str
    is_earned: Callable[[Progress], bool]


def _best_grade(progress: Progress, suffix: str = "") -> int:
    keys = (key for key in progress if key.startswith("grade.") and key.endswith(suffix))
    return max((progress[key] for key in keys), default=0)


ACHIEVEMENTS = (
    Achievement(
        "ember",
        translatable("Beat a boss in the campaign"),
        translatable("Ember"),
        lambda progress: progress.get("stages", 0) >= 1,
    ),
    Achievement(
        "mint",
        translatable("Play the daily song on three days"),
        translatable("Mint"),
        lambda progress: sum(key.startswith("score.daily.") for key in progress) >= DAILIES_WANTED,
    ),
    Achievement(
        "frost",
        translatable("Finish with a full combo"),
        translatable("Frost"),
        lambda progress: "full_combo" in progress,
    ),
    Achievement(
        "violet",
        translatable("Win the first campaign"),
        translatable("Violet"),
        lambda progress: progress.get("stages", 0) >= STAGES_EACH,
    ),
    Achievement(
        "halo",
        translatable("Get an S"),
        translatable("Halo"),
        lambda progress: _best_grade(progress) == GRADES.index("S"),
    ),
    Achievement(
        "shadow",
        translatable("Get through a built-in song on Expert"),
        translatable("Shadow"),
        lambda progress: _best_grade(progress, f".{DIFFICULTIES[-1].id}") > 0,
    ),
    Achievement(
        "crown",
        translatable("Win the second campaign"),
        translatable("Crown"),
        lambda progress: progress.get("stages", 0) >= 2 * STAGES_EACH,
    ),
)


def grade_of(play: Play) -> int:
    """An index into `GRADES`. It is F for running out of lives, or for losing a fight."""
    has_failed = play.figures["fate"] == rules.OUT_OF_LIVES or (
        play.mode in FIGHTS and play.rank > 1
    )
    return 0 if has_failed else sum(play.figures["accuracy"] >= each for each in GRADE_ACCURACIES)


def is_full_combo(figures: Mapping[str, int]) -> bool:
    hits = figures["great"] + figures["good"] + figures["ok"] + figures.get("held", 0)
    return not (figures["misses"] or figures.get("dropped")) and figures["best_combo"] == hits > 0


def skill_of(play: Play) -> int:
    """A hundred times the rating of what was played, less for poor accuracy or no combo."""
    figures = play.figures
    hits = figures["great"] + figures["good"] + figures["ok"]
    if not (grade_of(play) and hits) or figures["end_ms"] < MIN_SKILL_MS:
        return 0
    rating = RATING_PER_NOTE_A_SECOND * 1000 * (hits + figures["misses"]) / figures["end_ms"]
    # Pressing every key hits every note, but never with a combo.
    flow = min(1, figures["best_combo"] / 25)
    return round(100 * rating * (figures["accuracy"] / 1000) ** 3 * flow)


def skill_rating(progress: Progress) -> int:
    """The best play on each chart counts, and each a fifth less than the one above it."""
    plays = sorted((n for key, n in progress.items() if key.startswith("skill.")), reverse=True)
    weighted = sum(points * SKILL_FADE**place for place, points in enumerate(plays[:SKILL_PLAYS]))
    return round(weighted * (1 - SKILL_FADE))
