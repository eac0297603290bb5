"""What is remembered of finished matches."""

from typing import Any
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.career import Progress
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.messages import Request


class HistoryPage(Struct, frozen=True):
    matches: list[MatchInfo]
    number: int
    pages: int


class GetHistory(Request[HistoryPage], frozen=True):
    """The actor's results, newest first. A page out of range gives the last page."""

    actor: Actor
    page: int


class FindReplay(Request[str], frozen=True):
    """The hash of a replay among the blobs."""

    actor: Actor
    match_id: UUID


class GetProgress(Request[dict[str, Progress]], frozen=True):
    """By game. A game that the player has no progress in is absent."""

    player_id: UUID


class GetRatings(Request[dict[UUID, int]], frozen=True):
    """A player with no rated match in the game is absent."""

    game: str
    player_ids: frozenset[UUID]


class WhoHasPlayed(Request[frozenset[UUID]], frozen=True):
    """Those of the players who have a finished match."""

    player_ids: frozenset[UUID]


class ExportStatsData(Request[dict[str, Any]], frozen=True):
    actor: Actor
