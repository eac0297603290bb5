"""Matches: asking for one, getting into it, and hearing how it ended."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.accounts import Actor
from fliperama.contracts.career import Play
from fliperama.contracts.game import Result
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Event, IdempotentRequest, Reason, Request, Update
from fliperama.contracts.replay import Replay


class MatchKind(StrEnum):
    SOLO = "solo"
    AI = "ai"
    LOCAL = "local"
    ONLINE = "online"


class AbsenceRule(StrEnum):
    """What happens when a missing player's grace runs out."""

    FORFEIT = "forfeit"
    SUBSTITUTE = "substitute"
    CANCEL = "cancel"


class Occupant(Struct, frozen=True):
    """Who has a seat: a player or an AI level. In a local match one player has every seat."""

    player_id: UUID | None = None
    bot_level: str | None = None
    bot_number: int = 0
    """Distinguishes the AIs of one tournament."""


class RaidTerms(Struct, frozen=True):
    """What makes a match a raid. Its fixture has no occupants until it is over."""

    host_id: UUID
    """Who may start it, and remove people from it."""
    code: str = ""
    """What people type to get in, unless it is a night's."""
    night: str = ""
    starts_after_s: int | None = None
    """If set, it starts by itself this long after the first player enters."""
    round: int = 1
    rounds: int = 1
    """How many a night has planned."""


class Fixture(Struct, frozen=True):
    """The terms of a match: who plays what. Whoever requests the match chooses its id."""

    match_id: UUID
    game: str
    mode: str
    options: dict[str, int]
    kind: MatchKind
    occupants: tuple[Occupant, ...]
    room_code: str = ""
    is_public: bool = False
    is_rated: bool = False
    on_absence: AbsenceRule = AbsenceRule.FORFEIT
    tournament: str = ""
    """The tournament's code, if any. Anyone may watch a tournament's match, and read its report."""
    nicknames: tuple[str, ...] = ()
    """At a party, who plays each seat. The occupant only lends the keyboard, and earns nothing."""
    seed: int | None = None
    """Set for entrants who play in turn, and so must get the same match. Otherwise random."""
    material: MaterialRef | None = None
    """The one that the options name."""
    connect_within_s: int | None = None
    """Set for a match that nobody pressed Ready for, which so has a full count-in.

    It waits only this long for a player who has not even connected.
    """
    raid: RaidTerms | None = None

    @property
    def event(self) -> str:
        """The code of the tournament or the night whose rule for names applies, if any."""
        return self.raid.night if self.raid else self.tournament

    @property
    def is_warm_up(self) -> bool:
        """Whether it fills an arena's entrant's wait for a partner."""
        return bool(self.tournament) and self.kind is MatchKind.AI and not self.nicknames

    @property
    def absence_rule(self) -> AbsenceRule:
        """A rated match is always forfeited, so that disconnecting from it never pays."""
        return AbsenceRule.FORFEIT if self.is_rated else self.on_absence

    def seats_of(self, player_id: UUID) -> tuple[int, ...]:
        return tuple(seat for seat, who in enumerate(self.occupants) if who.player_id == player_id)


class Disconnection(Struct, frozen=True):
    seat: int
    match_ms: int
    away_ms: int | None = None
    """None if the player did not come back."""


class Substitution(Struct, frozen=True):
    seat: int
    match_ms: int
    occupant: Occupant


class Outcome(Struct, frozen=True):
    """How a match ended, whether with a result or by being cancelled."""

    finished_at: datetime
    duration_ms: int
    gone: tuple[int, ...]
    """The seats that left, or never came."""
    result: Result | None
    """None if the match was cancelled."""
    replay_hash: str | None
    disconnections: tuple[Disconnection, ...] = ()
    substitutions: tuple[Substitution, ...] = ()


class MatchInfo(Struct, frozen=True):
    """A match's fixture and substitutions, and its outcome if it is over."""

    fixture: Fixture
    outcome: Outcome | None
    substitutions: tuple[Substitution, ...] = ()

    @property
    def lineup(self) -> Fixture:
        """The fixture with its substitutes in their seats."""
        taken = {change.seat: change.occupant for change in self.substitutions}
        occupants = tuple(taken.get(seat, who) for seat, who in enumerate(self.fixture.occupants))
        return replace(self.fixture, occupants=occupants)


class LiveMatch(Struct, frozen=True):
    """An entry in the list of running matches that anyone may watch."""

    lineup: Fixture
    scores: tuple[int, ...]
    """By team."""
    viewers: int


class LiveMatchesChanged(Update, frozen=True):
    pass


LIVE_MATCHES_TOPIC = "matches"


def play_of(fixture: Fixture, result: Result, seat: int) -> Play:
    """One seat's part in a finished match, in the form that a game's `Career` takes."""
    rank, figures = result.ranks[seat], result.figures[seat]
    return Play(fixture.mode, fixture.options, rank, figures, fixture.material)


class MatchRequested(Event, frozen=True):
    is_urgent = True

    fixture: Fixture


class MatchCalledOff(Event, frozen=True):
    """Whoever asked for the match no longer wants it. If it is still running, it is cancelled."""

    match_id: UUID


class MatchStarted(Event, frozen=True):
    """The requested match has been stored, and its players can connect."""

    is_urgent = True

    match_id: UUID


class MatchRefused(Event, frozen=True):
    """The requested match could not be created."""

    match_id: UUID
    reason: Reason


class LineupChanged(Event, frozen=True):
    lineup: Fixture


class MatchFinished(Event, frozen=True):
    fixture: Fixture
    outcome: Outcome


class ListLiveMatches(Request[list[LiveMatch]], frozen=True):
    """Lists the public matches that are running, most watched first."""


class CountHostedMatches(IdempotentRequest[int], frozen=True):
    """How many matches, public or not, are being played or waited for."""


class GetMatch(IdempotentRequest[MatchInfo], frozen=True):
    """Allowed to the match's players, to anyone in its room, and to all if it is a tournament's.

    So is a raid to anyone who has its id.
    """

    actor: Actor | None
    match_id: UUID


class IssueTicket(IdempotentRequest[str], frozen=True):
    """Returns a short-lived ticket for the socket at `/play/<match id>`."""

    actor: Actor
    match_id: UUID
    only_watches: bool = False
    """True for a second screen, which must not take the seat from the player's first."""
    only_leaves: bool = False
    """If so, the socket gives the match up at once, so even a full node lets it in."""


class LocateMatch(IdempotentRequest[str], frozen=True):
    """Returns the `host:port` of the match's node. A match with none gets the least full node."""

    match_id: UUID


class GetDemo(Request[Replay], frozen=True):
    """Returns the replay of a match between the game's strongest AIs."""

    game: str
