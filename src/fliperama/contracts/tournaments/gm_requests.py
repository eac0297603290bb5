"""What a tournament's GM, or an admin, can ask to do to it."""

from uuid import UUID

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Request
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.settings import Seeding, TournamentSettings
from fliperama.contracts.tournaments.state import TournamentPhase


class CreateTournament(Request[str], frozen=True):
    """Replies with the code."""

    actor: Actor
    settings: TournamentSettings


class EditTournament(TournamentRequest[None], frozen=True):
    settings: TournamentSettings


class AddEntrants(TournamentRequest[None], frozen=True):
    """All are added, or none. Players are for an online tournament, nicknames for a party.

    After the start, they take latecomers' places.
    """

    player_ids: tuple[UUID, ...] = ()
    nicknames: tuple[str, ...] = ()
    only_invites: bool = False


class FillWithAi(TournamentRequest[None], frozen=True):
    level: str
    count: int


class RemoveEntrant(TournamentRequest[None], frozen=True):
    """Before the start. Whoever is removed can come back only if the GM adds or invites them."""

    entrant_id: int


class SeedEntrants(TournamentRequest[None], frozen=True):
    """Order the entrants now. The seeding setting becomes `HAND`, so the start keeps this order."""

    seeding: Seeding
    order: tuple[int, ...] = ()
    """For `HAND`: entrants' ids, best first. Any that are missing follow."""


class SetPhase(TournamentRequest[None], frozen=True):
    """`RUNNING` starts or resumes. While paused, nobody is called, but running matches finish."""

    phase: TournamentPhase


class SetSwissRounds(TournamentRequest[None], frozen=True):
    """After the start: add rounds, even to a Swiss that has finished, or drop unpaired ones."""

    rounds: int


class AddTime(TournamentRequest[None], frozen=True):
    """Move an arena's bell, even if it has just rung."""

    minutes: int


class RingBell(TournamentRequest[None], frozen=True):
    """End an arena now. The matches under way are played out."""


class AwardSeries(TournamentRequest[None], frozen=True):
    """Give a series to an entrant. If it was already decided, this corrects it.

    A refusal with `IN_THE_WAY` has the key of the later series as its `detail`.
    """

    key: str
    entrant_id: int
    loser_wins: int = 0
    """How many of the series' matches the other entrant is credited with."""
    note: str = ""


class ReplaySeries(TournamentRequest[None], frozen=True):
    """Wipe a series, or only its latest match, finished or not. Refuses as `AwardSeries` does.

    An arena's match is not played again: it becomes void.
    """

    key: str
    only_latest: bool = False
    note: str = ""


class Disqualify(TournamentRequest[None], frozen=True):
    entrant_id: int
    note: str = ""
