"""A tournament as pages and programs see it: its entrants, series, standings and log."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.tournaments.controls import EventControls
from fliperama.contracts.tournaments.settings import TournamentSettings

CODE_LENGTH = 8
"""Longer than a room's code, so that the two cannot be confused."""
BOARD_LOG_LINES = 31
"""One more than a page shows, so that it can tell whether there are more."""


class TournamentPhase(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


OVER = frozenset({TournamentPhase.FINISHED, TournamentPhase.CANCELLED})


class EntrantStatus(StrEnum):
    INVITED = "invited"
    JOINED = "joined"
    CHECKED_IN = "checked_in"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"
    ABSENT = "absent"
    """The entrant had not checked in by the start, and so is not in the bracket."""


class EntrantInfo(Struct, frozen=True):
    """Exactly one of `player_id`, `bot_level` and `nickname` is set."""

    id: int
    seed: int
    """Counted from 1. It is 0 for someone who is only invited, or absent."""
    status: EntrantStatus
    player_id: UUID | None = None
    bot_level: str | None = None
    nickname: str = ""
    is_busy_elsewhere: bool = False
    """Their next series waits until they are done with one in another tournament."""
    is_resting: bool = False
    """In an arena, they are not paired until they come back."""
    team: int | None = None
    """An index into the settings' `teams`."""
    warm_up_id: UUID | None = None
    """The match against the AI that they may play in an arena until a partner is free."""


class BracketSection(StrEnum):
    """A part of a bracket. A series' key is its section, round and place, as in `winners-2-1`."""

    WINNERS = "winners"
    """Also the whole tree of a single elimination, whose last round is the final."""
    LOSERS = "losers"
    FINAL = "final"
    """The grand final of a double elimination. Its second round is the reset."""
    THIRD = "third"
    GROUP = "group"
    """Round robin and Swiss."""
    ARENA = "arena"
    """It has one round, and a series' place is its number in the order of pairing."""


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
    VOID = "void"
    """An arena's match that counts for neither entrant, such as one that overran the end."""


class SeriesStatus(StrEnum):
    WAITING = "waiting"
    CALLED = "called"
    """Its entrants are asked to press Ready."""
    LIVE = "live"
    DECIDED = "decided"


class SeriesSide(Struct, frozen=True, omit_defaults=True):
    """One of the two positions in a series. Elsewhere, "a side" is its index: 0 or 1."""

    entrant_id: int | None
    """None if the entrant is not yet known, or if nobody will come."""
    is_empty: bool = False
    """Nobody will come."""
    comes_from: str = ""
    """The key of the series whose winner, or loser if `takes_loser`, comes here."""
    takes_loser: bool = False
    wins: int = 0
    is_ready: bool = False


class SeriesMatch(Struct, frozen=True):
    """A finished match of a series. The pairs are in the order of the series' sides."""

    match_ids: tuple[UUID, ...]
    """Two if the entrants took turns at one keyboard."""
    winner: int | None
    """The winning side. None if the match was drawn or cancelled, and so played again."""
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
    """The best of one, three or five matches between two entrants."""

    key: str
    section: BracketSection
    round: int
    place: int
    sides: tuple[SeriesSide, SeriesSide]
    progress: SeriesStatus
    winner: int | None = None
    """The winning side. A decided series has none if both were absent, or drew in an arena."""
    how: DecidedBy | None = None
    deadline: datetime | None = None
    """When whoever is not ready forfeits."""
    match_id: UUID | None = None
    """The running match. It can be opened once this is set."""
    turn: int | None = None
    """The side that plays next, where the two take turns at one keyboard."""
    score_to_beat: int | None = None
    """The first side's score, once it has had its turn."""
    matches: tuple[SeriesMatch, ...] = ()

    @property
    def entrant_ids(self) -> list[int]:
        """The entrants who are known so far."""
        return [side.entrant_id for side in self.sides if side.entrant_id is not None]


class Standing(Struct, frozen=True):
    """In an elimination, the round that an entrant reached gives the place, and ties are shared.

    Otherwise: series won; fewest forfeits; `tie_break`; match difference; score difference; seed.
    In Swiss a bye is a series won. An arena goes by points, wins, score difference and seed.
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
    """Series that they missed, or left a match of. In Swiss, also the rounds not entered for."""
    drawn: int = 0
    """This and the fields below are an arena's."""
    points: int = 0
    streak: int = 0
    """The matches that they have just won in a row."""


class TeamStanding(Struct, frozen=True):
    team: int
    place: int
    points: int
    member_count: int


class ArenaClock(Struct, frozen=True):
    bell_at: datetime
    paused_at: datetime | None
    """During a pause the clock stands at this moment, and resuming moves the bell."""
    closes_at: datetime | None
    """Set once the bell has rung. Matches that are still running then do not count."""


class LogAction(StrEnum):
    """What a log entry records."""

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
    JOINED_LATE = "joined_late"
    ROUND_ADDED = "round_added"
    ROUNDS_CUT = "rounds_cut"
    TIME_ADDED = "time_added"
    BELL = "bell"


class LogEntryInfo(Struct, frozen=True):
    at: datetime
    act: LogAction
    actor_id: UUID | None
    """None if the tournament did it by itself."""
    key: str
    entrant_id: int | None
    """The winner of an awarded series, or else the entrant whom the action concerns."""
    note: str


class TournamentSummary(Struct, frozen=True):
    code: str
    settings: TournamentSettings
    gm_id: UUID
    phase: TournamentPhase
    entrant_count: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    night: str = ""
    """The code of the night that it is an item of, if any."""

    def is_managed_by(self, actor: Actor | None) -> bool:
        return may_manage(actor, self.gm_id)


def may_manage(actor: Actor | None, gm_id: UUID) -> bool:
    """An admin manages every tournament, and a GM their own."""
    if actor is None:
        return False
    return actor.role is Role.ADMIN or (actor.role is Role.GM and actor.player_id == gm_id)


class TournamentInfo(Struct, frozen=True):
    summary: TournamentSummary
    entrants: tuple[EntrantInfo, ...]
    """By seed, and then those who are only invited, or absent."""
    series: tuple[SeriesInfo, ...]
    """Empty before the start. A reset that is not needed is left out."""
    standings: tuple[Standing, ...]
    rounds: int
    """How many rounds the winners' section or the group has, including unpaired Swiss rounds."""
    log: tuple[LogEntryInfo, ...]
    """Newest first."""
    ends_at: datetime | None
    """The estimated end, while the tournament is running."""
    controls: EventControls = EventControls()
    is_checking_in: bool = False
    takes_latecomers: bool = False
    """Whether it has started, and still has a place for someone new."""
    clock: ArenaClock | None = None
    """An arena's, from its start to its end."""
    teams: tuple[TeamStanding, ...] = ()
    # The remaining fields depend on the actor who asks.
    may_manage: bool = False
    is_followed: bool = False
    own_entrant_id: int | None = None
    is_removed: bool = False


class TournamentBoard(Struct, frozen=True):
    """What a tournament's live pages show. It is the same for every viewer."""

    info: TournamentInfo
    """In a round robin or Swiss, its series are one round's and any that are called or live.

    In an arena they are those under way and the latest few.

    Its log has the latest `BOARD_LOG_LINES` entries, `ends_at` is a whole minute, and the fields
    that depend on an actor keep their defaults.
    """
    round: int
    """The round whose series are all there. Like `paired_rounds`, it is 0 in other formats."""
    paired_rounds: int
    follower_ids: tuple[UUID, ...]
    removed_ids: tuple[UUID, ...]
    """The players whom the GM has removed, and who so cannot join."""


class TournamentPage(Struct, frozen=True):
    summaries: list[TournamentSummary]
    number: int
    pages: int


class MatchCall(Struct, frozen=True):
    """Whether an entrant is called to play. It is cheap enough to poll."""

    phase: TournamentPhase
    is_out: bool
    key: str | None
    """The series that is called or live, if they are in one."""
    is_ready: bool
    deadline: datetime | None
    match_id: UUID | None
    is_resting: bool = False
    warm_up_id: UUID | None = None
