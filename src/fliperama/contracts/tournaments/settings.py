"""What a GM chooses for a tournament, and the limits on it."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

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


class TournamentFormat(StrEnum):
    SINGLE = "single"
    DOUBLE = "double"
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"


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
    material: MaterialRef | None = None
    """The material that the options choose. The service fills this in."""

    @property
    def is_party(self) -> bool:
        return self.entry is EntryMode.PARTY
