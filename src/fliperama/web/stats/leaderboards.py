"""A game's leaderboards: its ratings, and the boards that it brings."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.formats import get_format, number_format
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.analysis import Board
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.game import Game
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.stats import BoardEntry, GetBoard, GetLeaderboard, RatedPlayer
from fliperama.frontend.visitors import WebRequest
from fliperama.web import durations
from fliperama.web.exports import Cell, DataTable, FileType, download
from fliperama.web.names import PlayerNames


@dataclass(frozen=True)
class RankingRow:
    place: RatedPlayer | BoardEntry
    name: str
    shown: str
    is_mine: bool
    cells: list[Cell]
    """For an export, after the place and the name."""


@dataclass(frozen=True)
class Ranking:
    game: Game[Any]
    board: Board | None
    title: str
    entries: list[RankingRow]
    """The best, and then the viewer if they are further down."""
    columns: dict[str, str]


@require_safe
def leaderboards(request: WebRequest) -> HttpResponse:
    ranking = _ranking(request)
    contests = groupby(ranking.game.analyst.boards, key=lambda board: board.contest)
    choices = [(_(contest), [(b.id, _title(b)) for b in boards]) for contest, boards in contests]
    context = {"ranking": ranking, "games": games().values(), "contests": choices}
    return render(request, "stats/leaderboards.html", context)


@require_safe
def export(request: WebRequest, file_type: FileType) -> HttpResponse:
    ranking = _ranking(request)
    columns = {"place": _("Place"), "player": _("Player"), **ranking.columns}
    rows = [[entry.place.place, entry.name, *entry.cells] for entry in ranking.entries]
    return download("leaderboard", file_type, [DataTable("places", ranking.title, columns, rows)])


def _ranking(request: WebRequest) -> Ranking:
    game = find_game(request.GET.get("game") or next(iter(games())))
    board_id = request.GET.get("board")
    if not board_id:
        return _ratings(request, game)
    for board in game.analyst.boards:
        if board.id == board_id:
            return ranking_on(request, game, board)
    raise Refusal(RefusalReason.BAD_OPTIONS)


def _ratings(request: WebRequest, game: Game[Any]) -> Ranking:
    found = bus.ask(GetLeaderboard(request.actor, game.id))
    places = list(dict.fromkeys(filter(None, [*found.places, found.mine])))
    names = PlayerNames(place.player_id for place in places)
    entries = [
        RankingRow(
            p,
            names.of(p.player_id),
            str(p.rating),
            p == found.mine,
            [p.rating, p.deviation, p.matches],
        )
        for p in places
    ]
    columns = {"rating": _("Rating"), "deviation": _("Deviation"), "matches": _("Matches")}
    return Ranking(game, None, _("Ratings"), entries, columns)


def ranking_on(
    request: WebRequest, game: Game[Any], board: Board, material_id: int | None = None
) -> Ranking:
    found = bus.ask(GetBoard(request.actor, game.id, board.id, material_id))
    places = list(dict.fromkeys(filter(None, [*found.places, found.mine])))
    names, entries = PlayerNames(place.player_id for place in places), []
    for mark in places:
        value = Decimal(mark.value).scaleb(-3 if board.is_timed else 0)
        shown = _clock(mark.value) if board.is_timed else number_format(value, force_grouping=True)
        name = names.of(mark.player_id)
        entries.append(RankingRow(mark, name, shown, mark == found.mine, [value, mark.set_at]))
    measure = f"{_(board.measure)} (s)" if board.is_timed else _(board.measure)
    return Ranking(
        game, board, _title(board), entries, {"value": measure, "set_at": _("Finished (UTC)")}
    )


def _title(board: Board) -> str:
    return f"{_(board.contest)} · {board.subject} · {_(board.level)}"


def _clock(ms: int) -> str:
    return f"{durations.clock(ms)}{get_format('DECIMAL_SEPARATOR')}{ms % 1000:03}"
