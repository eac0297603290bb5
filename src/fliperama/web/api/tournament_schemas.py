"""A tournament as the API shows it."""

from collections.abc import Set
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from msgspec import structs
from pydantic import Field

from fliperama import bus
from fliperama.contracts.accounts import Actor, NameRule
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments import queries, state
from fliperama.contracts.tournaments import settings as contract
from fliperama.contracts.tournaments.settings import (
    ARENA_MINUTES,
    MAX_ENTRANTS,
    MAX_NAME_LENGTH,
    MAX_SWISS_ROUNDS,
    MAX_TEAM_NAME_LENGTH,
    MAX_TEAMS,
    NO_SHOW_S,
    EntryMode,
    Seeding,
    TournamentFormat,
)
from fliperama.contracts.tournaments.state import (
    BracketSection,
    DecidedBy,
    EntrantStatus,
    LogAction,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.web.api.schemas import (
    Moment,
    Options,
    Player,
    PlayerLookup,
    ReplySchema,
    RequestSchema,
    SingleLine,
    Slug,
)

MAX_ENTRANTS_IN_FULL = 32
"""A round robin of so many has about as many series as the largest elimination."""

EventName = Annotated[SingleLine, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
TeamName = Annotated[SingleLine, Field(min_length=1, max_length=MAX_TEAM_NAME_LENGTH)]


class PlaySettings(RequestSchema):
    """What is played, and in which format. The mode is the game's first for two seats."""

    name: EventName
    game: Slug
    options: Options = {}
    format: TournamentFormat
    best_of: Literal[1, 3, 5] = 1
    """An arena takes only 1."""
    has_third_place: bool = False
    """Counts in single elimination only."""
    swiss_rounds: Annotated[int, Field(ge=0, le=MAX_SWISS_ROUNDS)] = 0
    """With 0, as many as it takes to leave one entrant unbeaten."""
    no_show_s: Annotated[int, Field(ge=NO_SHOW_S[0], le=NO_SHOW_S[-1])] = 180
    """How long a called entrant has to get ready."""
    is_rated: bool = True
    minutes: Annotated[int, Field(ge=ARENA_MINUTES[0], le=ARENA_MINUTES[-1])] = 20
    """How long an arena lasts."""
    teams: Annotated[list[TeamName], Field(max_length=MAX_TEAMS)] = []
    """The names of an arena's teams: none, or at least two."""
    team_best: Annotated[int, Field(ge=1, le=MAX_ENTRANTS)] = 5
    """How many of a team's best scores are added up."""

    @classmethod
    def stored(cls, settings: contract.TournamentSettings, **others: Any) -> Self:
        """They are not validated, since today's limits might refuse them."""
        fields: dict[str, Any] = structs.asdict(settings) | {"teams": list(settings.teams)} | others
        return cls.model_construct(**{name: fields[name] for name in cls.model_fields})

    def settings(self, without: Set[str] = frozenset()) -> contract.TournamentSettings:
        options = find_game(self.game).duel.checked_options(self.options)
        fields = self.model_dump(exclude={"options", "teams", *without})
        return contract.TournamentSettings(**fields, options=options, teams=tuple(self.teams))


class TournamentSettings(PlaySettings):
    """What the GM chooses. The mode is the game's first for two seats."""

    size: Annotated[int, Field(ge=2, le=MAX_ENTRANTS)] = 64
    entry: EntryMode = EntryMode.OPEN
    starts_at: Moment | None = None
    """With null, it starts when the GM says."""
    seeding: Seeding = Seeding.RATING
    needs_check_in: bool = False


class TournamentSummary(ReplySchema):
    code: str
    plan: TournamentSettings
    gm: Player
    phase: TournamentPhase
    entrant_count: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    night: str | None
    """The code of the night that it is an item of."""


class Entrant(ReplySchema):
    """A player, an AI, or a nickname at a party."""

    id: int
    seed: int
    """From 1. It is 0 for someone who is only invited, or absent."""
    status: EntrantStatus
    player: Player | None
    ai_level: str | None
    nickname: str | None
    is_busy_elsewhere: bool
    """Their next series waits until they are done with one in another tournament."""
    is_resting: bool
    """In an arena, they are not paired until they join again."""
    team: int | None
    """An index into the plan's teams."""


class SeriesSide(ReplySchema):
    entrant_id: int | None
    is_empty: bool
    """Nobody will come."""
    comes_from: str
    """The key of the series that sends someone here, if one does."""
    takes_loser: bool
    wins: int
    is_ready: bool


class SeriesMatch(ReplySchema):
    """A finished match of a series."""

    match_ids: list[UUID]
    """Two if the entrants took turns at one keyboard."""
    winner: int | None
    """A side. Null if it was drawn or cancelled. Outside an arena it is then played again."""
    scores: list[int]
    """By side."""
    duration_ms: int
    finished_at: datetime
    is_forfeit: bool
    """The loser left. The scores are as they stood then."""
    is_overruled: bool
    """The GM's award of the series does not count this win."""


class Series(ReplySchema):
    """The best of one, three or five matches between two entrants."""

    key: str
    """Its section, round and place, as in winners-2-1."""
    section: BracketSection
    round: int
    place: int
    sides: list[SeriesSide]
    progress: SeriesStatus
    winner: int | None
    """A side. A decided series has none if both were absent, or drew in an arena."""
    how: DecidedBy | None
    deadline: datetime | None
    """When whoever is not ready forfeits."""
    match_id: UUID | None
    """The running match."""
    bouts: list[SeriesMatch] = Field(validation_alias="matches")


class Standing(ReplySchema):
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
    drawn: int
    """This and the fields below are an arena's."""
    points: int
    streak: int
    """The matches that they have just won in a row. From two, points are doubled."""


class TeamStanding(ReplySchema):
    team: int
    place: int
    points: int
    member_count: int


class ArenaClock(ReplySchema):
    bell_at: datetime
    paused_at: datetime | None
    """During a pause the clock stands at this moment, and resuming moves the bell."""
    closes_at: datetime | None
    """Set once the bell has rung. Matches that are still running then do not count."""


class LogEntry(ReplySchema):
    at: datetime
    act: LogAction
    by: Player | None
    """Null if the tournament did it by itself."""
    key: str
    entrant_id: int | None
    """The winner, or the one who is dealt with."""
    note: str


class Controls(ReplySchema):
    chat: ChatMode
    names: NameRule
    is_locked: bool
    has_cheers: bool


class Tournament(TournamentSummary):
    entrants: list[Entrant]
    series: list[Series]
    """Empty before the start. If round is set, only that round's and any that are under way."""
    round: int | None
    """Null if series has them all."""
    rounds: int
    """How many the winners' section or the group has, including unpaired Swiss rounds."""
    standings: list[Standing]
    log: list[LogEntry]
    """Newest first."""
    ends_at: datetime | None
    """An estimate, while it is running."""
    controls: Controls
    is_checking_in: bool
    takes_latecomers: bool
    """It has started, and still has a place for someone new."""
    clock: ArenaClock | None
    """An arena's, from its start to its end."""
    teams: list[TeamStanding]
    own_entrant_id: int | None
    is_removed: bool
    """The GM has removed you, so you cannot join."""


def summary_fields(summary: state.TournamentSummary, people: PlayerLookup) -> dict[str, object]:
    return structs.asdict(summary) | {
        "plan": TournamentSettings.stored(summary.settings),
        "gm": people.player(summary.gm_id),
        "night": summary.night or None,
    }


def look_up(actor: Actor | None, code: str, round_number: int | None = None) -> Tournament:
    """With a round, of which 0 is the current one, a round robin or Swiss leaves out the others.

    An arena, whose one round is long, then has only its matches under way and the latest few.
    """
    if round_number is not None:
        board = bus.ask(queries.GetTournamentBoard(code, round_number))
        round_number = 1 if board.info.summary.settings.is_arena else board.round or None
    return _described(actor, code, round_number)


def look_up_after_change(actor: Actor, code: str) -> Tournament:
    """A large round robin has only its current round, since all its series can take 13 MB."""
    board = bus.ask(queries.GetTournamentBoard(code))
    summary = board.info.summary
    if summary.settings.is_arena:
        return _described(actor, code, 1)
    is_round_robin = summary.settings.format is TournamentFormat.ROUND_ROBIN
    is_large = is_round_robin and summary.entrant_count > MAX_ENTRANTS_IN_FULL
    return _described(actor, code, board.round if is_large and board.round else None)


def _described(actor: Actor | None, code: str, round_number: int | None) -> Tournament:
    info = bus.ask(queries.GetTournament(actor, code, round_number))
    players = [entrant.player_id for entrant in info.entrants]
    named = [info.summary.gm_id, *players, *(entry.actor_id for entry in info.log)]
    people = PlayerLookup(named, info.controls.names)
    entrants = [
        Entrant.of(
            entrant,
            player=people.player_if(entrant.player_id),
            ai_level=entrant.bot_level,
            nickname=entrant.nickname or None,
        )
        for entrant in info.entrants
    ]
    log = [LogEntry.of(entry, by=people.player_if(entry.actor_id)) for entry in info.log]
    summary = summary_fields(info.summary, people)
    return Tournament.of(info, entrants=entrants, log=log, round=round_number, **summary)
