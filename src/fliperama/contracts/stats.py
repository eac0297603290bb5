"""Messages about finished matches: history, reports, trends, ratings and boards."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID, uuid5

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.analysis import Study, Tally
from fliperama.contracts.career import Progress
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, MatchInfo, MatchKind
from fliperama.contracts.messages import Request, Update

MATCHES_PER_PAGE = 25
MAX_PAGE_SIZE = 200
MATCHES_COUNTED_AHEAD = 500
MATCHES_SUMMED = 200
PLACES_PER_BOARD = 100
FIRST_RATING = 1500
AI_NAMESPACE = UUID("6d0f4b0e-5a3c-4c53-9c56-0b7e1f2a8d41")


class MatchType(StrEnum):
    SOLO = "solo"
    AI = "ai"
    LOCAL = "local"
    CASUAL = "casual"
    RATED = "rated"
    TOURNAMENT = "tournament"
    RAID = "raid"


class PlayerResult(StrEnum):
    WON = "won"
    LOST = "lost"
    DREW = "drew"
    PLAYED = "played"
    """There was nobody and nothing to beat, or the player had no one seat at the end."""
    CANCELLED = "cancelled"


def type_of(fixture: Fixture) -> MatchType:
    if fixture.raid:
        return MatchType.RAID
    if fixture.tournament and not fixture.is_warm_up:
        return MatchType.TOURNAMENT
    if fixture.kind is MatchKind.ONLINE:
        return MatchType.RATED if fixture.is_rated else MatchType.CASUAL
    return MatchType(fixture.kind.value)


def result_of(match: MatchInfo, player_id: UUID | None) -> PlayerResult:
    lineup, result = match.lineup, match.outcome and match.outcome.result
    if not result:
        return PlayerResult.CANCELLED
    seats = lineup.seats_of(player_id) if player_id and not lineup.nicknames else ()
    if len(seats) != 1 or not find_game(lineup.game).mode(lineup.mode).is_contest:
        return PlayerResult.PLAYED
    if lineup.raid:
        return PlayerResult.WON if result.figures[seats[0]]["won"] else PlayerResult.LOST
    if set(result.ranks) == {1} and len(result.ranks) > 1:
        return PlayerResult.DREW
    return PlayerResult.WON if result.ranks[seats[0]] == 1 else PlayerResult.LOST


def ai_opponent_id(level: str) -> UUID:
    """Return the opponent id that stands for one level of the AI, in any game."""
    return uuid5(AI_NAMESPACE, level)


class HistoryFilter(Struct, frozen=True, kw_only=True):
    """A match must fit every field that is given."""

    since: datetime | None = None
    before: datetime | None = None
    opponent_id: UUID | None = None
    game: str = ""
    type: MatchType | None = None
    result: PlayerResult | None = None
    tournament: str = ""
    is_assisted: bool | None = None


class HistoryPage(Struct, frozen=True):
    matches: list[MatchInfo]
    number: int
    pages: int
    """Counting stops `MATCHES_COUNTED_AHEAD` past this page, so a long history costs no more."""
    rating_changes: dict[UUID, int] = {}
    """The change in the actor's rating, by match id."""


class GetHistory(Request[HistoryPage], frozen=True):
    """The actor's results, newest first. A page out of range gives the nearest page."""

    actor: Actor
    page: int
    filter: HistoryFilter = HistoryFilter()
    size: int = MATCHES_PER_PAGE
    """At most `MAX_PAGE_SIZE`."""


class CountHistoryExport(Request[None], frozen=True):
    """Counts one export of the actor's history, and refuses if they come too fast."""

    actor: Actor


class RecentOpponents(Struct, frozen=True):
    opponent_ids: list[UUID]
    tournaments: list[str]


class GetRecentOpponents(Request[RecentOpponents], frozen=True):
    """Asks for the actor's recent opponents and tournaments, which the filters suggest."""

    actor: Actor


class RatingChange(Struct, frozen=True):
    before: int
    after: int


class MatchReport(Struct, frozen=True):
    match: MatchInfo
    study: Study
    """Empty if the match was cancelled, or its game has nothing to add to the figures."""
    rating_changes: dict[int, RatingChange]
    """By seat. Empty if the match was not rated."""


class GetRatingChange(Request[RatingChange | None], frozen=True):
    """None until the match has been rated."""

    match_id: UUID
    player_id: UUID


class GetMatchReport(Request[MatchReport], frozen=True):
    """Anyone who has the match's id may ask, since it cannot be guessed."""

    match_id: UUID


class FindReplay(Request[str], frozen=True):
    """Replies with the hash of the replay's blob. Anyone who has the match's id may ask."""

    actor: Actor | None
    match_id: UUID


class Performance(Struct, frozen=True):
    """How a player did over some matches."""

    results: dict[PlayerResult, int]
    tally: Tally
    last_at: datetime | None = None
    rating: int | None = None
    """The rating after the last rated match among them."""

    @property
    def matches(self) -> int:
        return sum(self.results.values())


class Trend(Struct, frozen=True):
    """A player's performance over some matches, as a whole, in two halves and in stretches."""

    whole: Performance
    earlier: Performance
    later: Performance
    stretches: list[Performance]
    """Runs of consecutive matches, oldest first."""


class GetTrend(Request[Trend], frozen=True):
    """Adds up the latest `MATCHES_SUMMED` of the actor's matches that fit.

    The filter needs a game.
    """

    actor: Actor
    filter: HistoryFilter


class GetRivalPerformance(Request[Performance], frozen=True):
    """The totals of another player's latest unassisted matches of a game, without their dates."""

    player_id: UUID
    game: str


class RatedPlayer(Struct, frozen=True):
    place: int
    player_id: UUID
    rating: int
    deviation: int
    is_provisional: bool
    matches: int


class Leaderboard(Struct, frozen=True):
    places: list[RatedPlayer]
    """The first `PLACES_PER_BOARD`. Equal ratings share a place."""
    mine: RatedPlayer | None


class GetLeaderboard(Request[Leaderboard], frozen=True):
    """Banned players have no place here, or on a board."""

    actor: Actor | None
    game: str
    group_id: UUID | None = None
    """Ranks all of this group's members among themselves. It refuses as `ListMemberIds` does."""


class BoardEntry(Struct, frozen=True):
    """A player's personal best on a board, with its place."""

    place: int
    player_id: UUID
    value: int
    match_id: UUID
    set_at: datetime


class BoardRanking(Struct, frozen=True):
    places: list[BoardEntry]
    """The first `PLACES_PER_BOARD`. Equal values share a place, and the earlier is listed first."""
    mine: BoardEntry | None


class GetBoard(Request[BoardRanking], frozen=True):
    """`board` is an id that the game's `Analyst` finds. Any other is refused as a bad option."""

    actor: Actor | None
    game: str
    board: str
    material_id: int | None = None
    """If given, `board` is one of this material's boards instead."""
    group_id: UUID | None = None
    """As in `GetLeaderboard`."""


class MatchRated(Update, frozen=True):
    """Pushed to each player of a match when it has changed their rating."""


class GetProgress(Request[dict[str, Progress]], frozen=True):
    """Replies by game id. Games that the player has no progress in are left out."""

    player_id: UUID


class GetRatings(Request[dict[UUID, int]], frozen=True):
    """Replies by player id. Players with no rated match in the game are left out."""

    game: str
    player_ids: frozenset[UUID]


class FindPlayersWithMatches(Request[frozenset[UUID]], frozen=True):
    """Those of the players who have a finished match."""

    player_ids: frozenset[UUID]


class ExportStatsData(Request[dict[str, Any]], frozen=True):
    actor: Actor
