"""Each game's ratings, and its boards of best marks."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from ninja import Router

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.stats import BoardRanking, GetBoard, GetLeaderboard, Leaderboard
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.schemas import (
    Page,
    PageNumber,
    Player,
    PlayerLookup,
    ReplySchema,
    Slug,
    page_of,
)

router = Router(tags=["Leaderboards"])


class Rating(ReplySchema):
    place: int
    player: Player
    rating: int
    deviation: int
    is_provisional: bool
    matches: int


class Ratings(Page[Rating]):
    mine: Rating | None
    """Yours, wherever it stands."""


class Board(ReplySchema):
    id: str
    title: str
    is_timed: bool
    """If so, a mark is in milliseconds and the lowest wins. If not, the highest wins."""


class BoardEntry(ReplySchema):
    place: int
    player: Player
    value: int
    match_id: UUID
    set_at: datetime


class BoardEntries(Page[BoardEntry]):
    mine: BoardEntry | None
    """Yours, wherever it stands."""


@router.get("/leaderboards/{game}", response=Ratings, auth=None)
def list_ratings(
    request: WebRequest, game: Slug, page: PageNumber = 1, group: UUID | None = None
) -> dict[str, Any]:
    """The 100 best Glicko-2 ratings, or with `group` all of that group's, placed among themselves.

    A group's ranking is for its GM, its members and admins.
    """
    found = bus.ask(GetLeaderboard(request.actor, find_game(game).id, group))
    return _places(Rating, found, page)


@router.get("/leaderboards/{game}/boards", response=list[Board], auth=None)
def list_boards(request: WebRequest, game: Slug) -> list[Board]:
    """The game's other leaderboards, such as those of each song."""
    found = []
    for board in find_game(game).analyst.boards:
        title = " · ".join(_(part) for part in (board.contest, board.subject, board.level) if part)
        found.append(Board(id=board.id, title=title, is_timed=board.is_timed))
    return found


@router.get("/leaderboards/{game}/boards/{board}", response=BoardEntries, auth=None)
def list_marks(
    request: WebRequest, game: Slug, board: Slug, page: PageNumber = 1, group: UUID | None = None
) -> dict[str, Any]:
    """The best marks of the 100 best players, or with `group` of all that group's members."""
    found = bus.ask(GetBoard(request.actor, find_game(game).id, board, group_id=group))
    return _places(BoardEntry, found, page)


def _places(
    schema: type[ReplySchema], board: Leaderboard | BoardRanking, page: int
) -> dict[str, Any]:
    everyone: list[Any] = board.places
    rows, place = page_of(everyone, page)
    people = PlayerLookup(row.player_id for row in (*rows, board.mine) if row)
    *items, mine = (
        row and schema.of(row, player=people.player(row.player_id)) for row in (*rows, board.mine)
    )
    return {"items": items, "mine": mine, **place}
