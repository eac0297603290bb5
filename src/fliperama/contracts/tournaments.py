"""Tournaments: their settings, their entrants, their brackets, and what a GM can do to them."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Event, Request, Update

CODE_LENGTH = 8
"""No room's code is as long."""
MAX_ENTRANTS = 256
MAX_NAME_LENGTH = 60
MAX_NICKNAME_LENGTH = 30
MAX_NOTE_LENGTH = 200
BEST_OF = (1, 3, 5)
NO_SHOW_S = range(10, 3601)
MAX_SWISS_ROUNDS = 20
CHECK_IN_MINUTES = 60
"""Check-in opens this long before the start time, or at once if there is none."""
TOURNAMENTS_PER_PAGE = 25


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
    """The first two are applied at the start."""

    RATING = "rating"
    RANDOM = "random"
    HAND = "hand"


class TournamentPhase(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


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
    """With None, it starts when the GM says."""
    seeding: Seeding = Seeding.RATING
    has_third_place: bool = False
    """Counts in single elimination only."""
    swiss_rounds: int = 0
    """With 0, as many as it takes to leave one entrant unbeaten."""
    needs_check_in: bool = False
    no_show_s: int = 180
    is_rated: bool = True
    material: MaterialRef | None = None
    """The one that the options name. `tournaments` looks it up."""


class EntrantStatus(StrEnum):
    INVITED = "invited"
    JOINED = "joined"
    CHECKED_IN = "checked_in"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"
    ABSENT = "absent"
    """Had not checked in by the start, and so has no place in the bracket."""


class EntrantInfo(Struct, frozen=True):
    """Exactly one of `player_id`, `bot_level` and `nickname` is set."""

    id: int
    seed: int
    """From 1. It is 0 for someone who is only invited, or absent."""
    status: EntrantStatus
    player_id: UUID | None = None
    bot_level: str | None = None
    nickname: str = ""
    is_busy_elsewhere: bool = False
    """Their next series waits until they are done with one in another tournament."""


class BracketSection(StrEnum):
    """A series' key is its section, round and place, each from 1, as in `winners-2-1`."""

    WINNERS = "winners"
    """Also the whole tree of a single elimination, whose last round is the final."""
    LOSERS = "losers"
    FINAL = "final"
    """The grand final of a double elimination. Its second round is the reset."""
    THIRD = "third"
    GROUP = "group"
    """Round robin and Swiss."""


class DecidedBy(StrEnum):
    """How a series was decided."""

    PLAYED = "played"
    BYE = "bye"
    WALKOVER = "walkover"
    """An entrant had withdrawn or was disqualified."""
    NO_SHOW = "no_show"
    AWARDED = "awarded"
    FORFEIT = "forfeit"
    """The loser left the deciding match, or lost their connection to it."""


class SeriesStatus(StrEnum):
    WAITING = "waiting"
    CALLED = "called"
    """Its entrants are asked to press Ready."""
    LIVE = "live"
    DECIDED = "decided"


class SeriesSide(Struct, frozen=True, omit_defaults=True):
    entrant_id: int | None
    """None if it is not yet known, or if nobody will come."""
    is_empty: bool = False
    """Nobody will come."""
    comes_from: str = ""
    """The key of the series that sends someone here."""
    takes_loser: bool = False
    wins: int = 0
    is_ready: bool = False


class SeriesMatch(Struct, frozen=True):
    """A finished match of a series. The pairs are in the order of the series' sides."""

    match_ids: tuple[UUID, ...]
    """Two if the entrants took turns at one keyboard."""
    winner: int | None
    """A side. None if it was drawn or cancelled, and so played again."""
    scores: tuple[int, ...]
    """Empty, like `figures`, if it was cancelled."""
    figures: tuple[dict[str, int], ...]
    duration_ms: int
    finished_at: datetime
    is_forfeit: bool = False
    """The loser left. The scores are as they stood then."""
    is_overruled: bool = False
    """The GM's award of the series does not count this win."""


class SeriesInfo(Struct, frozen=True, omit_defaults=True):
    """Two entrants' meeting: the best of one, three or five matches."""

    key: str
    section: BracketSection
    round: int
    place: int
    sides: tuple[SeriesSide, SeriesSide]
    progress: SeriesStatus
    winner: int | None = None
    """A side. A decided series has none if both were absent."""
    how: DecidedBy | None = None
    deadline: datetime | None = None
    """When whoever is not ready forfeits."""
    match_id: UUID | None = None
    """The running match. It can be opened once this is set."""
    turn: int | None = None
    """The side that plays next, where the two take turns at one keyboard."""
    score_to_beat: int | None = None
    """The first side's, once it has had its turn."""
    bouts: tuple[SeriesMatch, ...] = ()


class Standing(Struct, frozen=True):
    """In an elimination, the round that an entrant reached gives the place, and ties are shared.

    Otherwise: series won; fewest forfeits; `tie_break`; match difference; score difference; seed.
    In Swiss a bye is a series won.
    """

    entrant_id: int
    place: int
    won: int
    lost: int
    tie_break: int
    """Round robin: series won among those tied. Swiss: Buchholz, all the opponents' wins."""
    match_difference: int
    score_difference: int
    is_out: bool
    forfeits: int
    """Series that they missed, or left a match of. In Swiss, also the rounds after dropping out."""


class LogAction(StrEnum):
    """What the log records. `entrant_id` is the winner, or the one who is dealt with."""

    STARTED = "started"
    NOT_STARTED = "not_started"
    """The start time came with fewer than two entrants, so the GM must start it."""
    PAUSED = "paused"
    RESUMED = "resumed"
    CANCELLED = "cancelled"
    AWARDED = "awarded"
    CORRECTED = "corrected"
    REPLAYED = "replayed"
    DISQUALIFIED = "disqualified"
    WITHDREW = "withdrew"
    NO_SHOW = "no_show"
    MATERIAL_REMOVED = "song_removed"


class LogEntryInfo(Struct, frozen=True):
    at: datetime
    act: LogAction
    actor_id: UUID | None
    """None if the tournament did it by itself."""
    key: str
    entrant_id: int | None
    note: str


class TournamentSummary(Struct, frozen=True):
    code: str
    plan: TournamentSettings
    gm_id: UUID
    phase: TournamentPhase
    entrant_count: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class TournamentInfo(Struct, frozen=True):
    listing: TournamentSummary
    entrants: tuple[EntrantInfo, ...]
    """By seed, and then those who are only invited, or absent."""
    series: tuple[SeriesInfo, ...]
    """Empty before the start. A reset that is not needed is left out."""
    standings: tuple[Standing, ...]
    rounds: int
    """Of the winners' section or the group, counting Swiss rounds that are not yet paired."""
    log: tuple[LogEntryInfo, ...]
    """Newest first."""
    ends_at: datetime | None
    """An estimate, while it is running."""
    is_checking_in: bool
    may_manage: bool
    is_followed: bool
    own_entrant_id: int | None
    is_removed: bool = False
    """These four are the asking actor's."""


class TournamentPage(Struct, frozen=True):
    listings: list[TournamentSummary]
    number: int
    pages: int
    count: int


class MatchCall(Struct, frozen=True):
    """Where an entrant stands, in few enough words to ask for often."""

    phase: TournamentPhase
    is_out: bool
    key: str | None
    """The series that is called or live, if they are in one."""
    is_ready: bool
    deadline: datetime | None
    match_id: UUID | None


class TournamentNewsKind(StrEnum):
    INVITED = "invited"
    ADDED = "added"
    REMOVED = "removed"
    CHECK_IN = "check_in"
    STARTED = "started"
    CALLED = "called"
    CALL_OVER = "call_over"
    """Takes `CALLED` back."""
    RULING = "ruling"
    PAUSED = "paused"
    RESUMED = "resumed"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class TournamentNews(Event, frozen=True):
    code: str
    headline: TournamentNewsKind
    player_ids: tuple[UUID, ...]
    gm_id: UUID
    at: datetime


class TournamentChanged(Update, frozen=True):
    code: str


class TournamentsChanged(Update, frozen=True):
    """The list has."""


TOURNAMENTS_TOPIC = "tournaments"


def tournament_topic(code: str) -> str:
    return f"tournament.{code}"


# Looking, which is open to anyone.


class GetTournament(Request[TournamentInfo], frozen=True):
    actor: Actor | None
    code: str


class ListTournaments(Request[TournamentPage], frozen=True):
    """Newest first. A page out of range gives the last page."""

    phases: frozenset[TournamentPhase] = frozenset(TournamentPhase)
    page: int = 1
    player_id: UUID | None = None
    """If given, only those that this player has entered or runs."""


class LookUpTournaments(Request[dict[str, str]], frozen=True):
    """Names by code. An unknown code is absent."""

    codes: frozenset[str]


class IsOverruled(Request[bool], frozen=True):
    """Whether a GM has awarded a finished match's series against it, or had it played again."""

    code: str
    match_id: UUID
    finished_at: datetime


class GetMatchCall(Request[MatchCall], frozen=True):
    actor: Actor
    code: str


class ExportTournamentData(Request[dict[str, Any]], frozen=True):
    actor: Actor


# For players.


class JoinTournament(Request[None], frozen=True):
    """Also accepts an invitation. Joining while check-in is open checks in."""

    actor: Actor
    code: str


class CheckIn(Request[None], frozen=True):
    actor: Actor
    code: str
    entrant_id: int | None = None
    """The GM can check anyone in, at any time before the start."""


class Withdraw(Request[None], frozen=True):
    """Also declines an invitation. After the start it is final, and ends a running match."""

    actor: Actor
    code: str


class PressReady(Request[None], frozen=True):
    """At one keyboard the GM presses it, for whoever is called."""

    actor: Actor
    code: str


class FollowTournament(Request[None], frozen=True):
    actor: Actor
    code: str
    follows: bool


# For the tournament's GM, or an admin.


class CreateTournament(Request[str], frozen=True):
    """Replies with the code."""

    actor: Actor
    plan: TournamentSettings


class EditTournament(Request[None], frozen=True):
    actor: Actor
    code: str
    plan: TournamentSettings


class AddEntrants(Request[None], frozen=True):
    """All are added, or none. Players are for an online tournament, nicknames for a party."""

    actor: Actor
    code: str
    player_ids: tuple[UUID, ...] = ()
    nicknames: tuple[str, ...] = ()
    only_invites: bool = False


class FillWithAi(Request[None], frozen=True):
    actor: Actor
    code: str
    level: str
    count: int


class RemoveEntrant(Request[None], frozen=True):
    """Before the start. Whoever is removed can come back only if the GM adds or invites them."""

    actor: Actor
    code: str
    entrant_id: int


class SeedEntrants(Request[None], frozen=True):
    """Put the entrants in order now. The plan's seeding becomes `HAND`, so the order stands."""

    actor: Actor
    code: str
    seeding: Seeding
    order: tuple[int, ...] = ()
    """For `HAND`: entrants' ids, best first. Any that are missing follow."""


class SetPhase(Request[None], frozen=True):
    """`RUNNING` starts or resumes. A pause calls nobody, and lets running matches finish."""

    actor: Actor
    code: str
    phase: TournamentPhase


class AwardSeries(Request[None], frozen=True):
    """Give a series to an entrant. If it was already decided, this corrects it.

    A refusal with `IN_THE_WAY` has the key of the later series as its `detail`.
    """

    actor: Actor
    code: str
    key: str
    entrant_id: int
    loser_wins: int = 0
    """How many of the series' matches the other entrant is credited with."""
    note: str = ""


class ReplaySeries(Request[None], frozen=True):
    """Wipe a series, or only its latest match, finished or not. Refuses as `AwardSeries` does."""

    actor: Actor
    code: str
    key: str
    only_latest: bool = False
    note: str = ""


class Disqualify(Request[None], frozen=True):
    actor: Actor
    code: str
    entrant_id: int
    note: str = ""
