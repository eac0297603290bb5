"""What a GM chooses for a tournament, and the limits on it."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.material import MaterialRef

MAX_ENTRANTS = 256
MAX_NAME_LENGTH = 60
MAX_NICKNAME_LENGTH = 60
MAX_NOTE_LENGTH = 200
BEST_OF = (1, 3, 5)
NO_SHOW_S = range(10, 3601)
MAX_SWISS_ROUNDS = 20
CHECK_IN_MINUTES = 60
"""Check-in opens this long before the start time, or at once if there is none."""
ARENA_MINUTES = range(1, 241)
MORE_MINUTES = 5
"""What one press of a GM's button adds to an arena."""
OVERTIME_S = 120
"""After an arena's bell, the matches under way have this long to finish."""
MAX_TEAMS = 8
MAX_TEAM_NAME_LENGTH = 24


class TournamentFormat(StrEnum):
    SINGLE = "single"
    DOUBLE = "double"
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"
    ARENA = "arena"
    """For a set time, whoever is free is paired again."""


class EntryMode(StrEnum):
    OPEN = "open"
    INVITATION = "invitation"
    PARTY = "party"
    """One keyboard. The entrants are nicknames, and the GM's browser plays every match."""


class Seeding(StrEnum):
    """How entrants are ordered. `RATING` and `RANDOM` are applied when the tournament starts."""

    RATING = "rating"
    RANDOM = "random"
    HAND = "hand"


class TournamentSettings(Struct, frozen=True, kw_only=True):
    """What the GM chooses. The mode is the game's duel."""

    name: str
    game: str
    options: dict[str, int]
    format: TournamentFormat
    best_of: int = 1
    size: int = 64
    entry: EntryMode = EntryMode.OPEN
    starts_at: datetime | None = None
    """If None, the tournament starts when the GM says."""
    seeding: Seeding = Seeding.RATING
    has_third_place: bool = False
    """Counts in single elimination only."""
    swiss_rounds: int = 0
    """0 means as many rounds as it takes to leave one entrant unbeaten."""
    needs_check_in: bool = False
    no_show_s: int = 180
    is_rated: bool = True
    minutes: int = 20
    """How long an arena lasts."""
    teams: tuple[str, ...] = ()
    """The names of an arena's teams, if it has any."""
    team_best: int = 5
    """How many of a team's best scores are added up."""
    material: MaterialRef | None = None
    """The material that the options choose. The service fills this in."""

    @property
    def extensions(self) -> set[str]:
        game = find_game(self.game)
        return game.extensions(game.duel.id, self.options, self.material)

    @property
    def is_party(self) -> bool:
        return self.entry is EntryMode.PARTY

    @property
    def is_arena(self) -> bool:
        return self.format is TournamentFormat.ARENA
