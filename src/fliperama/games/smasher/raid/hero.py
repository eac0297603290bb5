"""What one player gives the room: their damage, their pace, and whether they are playing at all."""

from msgspec import Struct, field

from fliperama.contracts.game import MAX_MATCH_MS
from fliperama.games.smasher import rules
from fliperama.games.smasher.chart import Chart
from fliperama.games.smasher.raid.run import Run

COMBO = 10
"""From this combo on, a player fills the meter and helps the fallen up."""
BASE_POWER, MAX_POWER = 4, 10
STRAY_COST = 12
MAX_DEBT = 60
IDLE_MS, IDLE_NOTES = 4_000, 4
"""Someone is idle once they have pressed nothing for both so long and so many notes."""
GRADE_PERCENTS = (30, 55, 75, 90)


class Hero(Struct, rename="camel"):
    team: int
    run: Run = field(default_factory=Run)
    damage: int = 0
    possible: int = 0
    """The damage that the notes which they have met were worth."""
    share: int = 0
    """Their damage in billionths of a perfect play on their own difficulty."""
    debt: int = 0
    """What their stray presses will take off their next hits."""
    lately_earned: int = 0
    lately_possible: int = 0
    """Their damage with what it put in the meter, and what the notes were worth."""
    phase_earned: int = 0
    phase_possible: int = 0
    """The same two for this phase alone."""
    unanswered: int = 0
    """What the notes since their last press were worth. It is forgotten if they go idle."""
    pace: int = 0
    """The thousandths of a perfect play that the boss expects of them in this phase."""
    idle_at: int = 0
    up_at: int = 0
    """Until then they are down, and their hits do no damage."""
    is_down: bool = False
    parried: int = -1
    """The last attack that they parried."""
    stray_defence_at: int = -MAX_MATCH_MS
    lateness_ms: int | None = None
    has_played: bool = False
    is_removed: bool = False

    def is_playing(self, time: int) -> bool:
        return self.run.is_in and time < self.idle_at

    def show_life(self, state: rules.State, time: int) -> None:
        """Count as playing for a while. A long rest in the song makes nobody idle."""
        if time < self.idle_at:
            self.lately_possible += self.unanswered
            self.phase_possible += self.unanswered
        self.unanswered = 0
        due = self.run.play.note + IDLE_NOTES - 1
        due_ms = state.notes[due].ms if due < len(state.notes) else MAX_MATCH_MS
        self.idle_at = max(time + IDLE_MS, due_ms)

    def meet_note(self, chart: Chart, ms: int) -> None:
        worth = best_damage(chart, ms)
        self.possible += worth
        self.unanswered += worth

    def stray(self) -> None:
        self.debt = min(MAX_DEBT, self.debt + STRAY_COST)

    def hit(self, chart: Chart, ms: int, worth: int, time: int) -> int:
        """Returns the damage that the hit does."""
        damage = damage_of(chart, ms, worth, self.run.play.combo - 1)
        paid = min(damage, self.debt)
        self.debt -= paid
        return 0 if time < self.up_at else damage - paid

    def figures(self) -> dict[str, int]:
        play, percent = self.run.play, 100 * self.damage // max(1, self.possible)
        return {
            "share": min(1000, (self.share + 500_000) // 1_000_000),
            "grade": sum(percent >= least for least in GRADE_PERCENTS),
            "team": self.team,
            "difficulty": self.run.difficulty,
            "score": play.score,
            "damage": self.damage,
            "accuracy": rules.accuracy(play),
            "best_combo": play.best_combo,
            **{name: count for (name, _, _), count in zip(rules.GRADES, play.grades, strict=True)},
            "misses": play.misses,
            "parries": play.parries,
            "falls": self.run.falls,
        }


def damage_of(chart: Chart, ms: int, worth: int, combo: int) -> int:
    """A combo counts for less than it does alone, so that a beginner's hits matter."""
    return worth * min(BASE_POWER + combo, MAX_POWER) * (2 if rules.in_danger(chart, ms) else 1)


def best_damage(chart: Chart, ms: int) -> int:
    return damage_of(chart, ms, 3, MAX_POWER)
