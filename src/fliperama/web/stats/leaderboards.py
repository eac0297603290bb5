"""The page and the export of a game's leaderboards: its ratings, and its boards of bests."""

from collections.abc import Sequence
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
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import BoardEntry, GetBoard, GetLeaderboard, RatedPlayer
from fliperama.frontend.visitors import WebRequest
from fliperama.web import durations
from fliperama.web.exports import Cell, DataTable, FileType, download
from fliperama.web.group_filter import chosen_group, group_choices
from fliperama.web.names import PlayerNames


@dataclass(frozen=True)
class RankingRow:
    place: RatedPlayer | BoardEntry
    name: str
    shown: str
    is_mine: bool
    cells: Sequence[Cell]
    """The export's cells that follow the place and the name."""


@dataclass(frozen=True)
class Ranking:
    """One leaderboard, ready to show. `board` is None for the ratings."""

    game: Game[Any]
    board: Board | None
    title: str
    entries: list[RankingRow]
    """The best players, followed by the viewer if they rank lower."""
    columns: dict[str, str]


@require_safe
def leaderboards(request: WebRequest) -> HttpResponse:
    ranking = _ranking(request)
    listed, shown = ranking.game.analyst.boards, ranking.board
    unlisted = [shown] if shown and shown.id not in {board.id for board in listed} else []
    contests = groupby([*unlisted, *listed], key=lambda board: board.contest)
    choices = [(_(contest), [(b.id, _title(b)) for b in boards]) for contest, boards in contests]
    context: dict[str, object] = {
        "ranking": ranking,
        "games": games().values(),
        "contests": choices,
    }
    return render(request, "stats/leaderboards.html", context | group_choices(request))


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
    if board := game.analyst.find_board(board_id, None):
        return ranking_on(request, game, board)
    raise Refusal(Reason.BAD_OPTIONS)


def _ratings(request: WebRequest, game: Game[Any]) -> Ranking:
    found = bus.ask(GetLeaderboard(request.actor, game.id, chosen_group(request)))
    places = list(dict.fromkeys(filter(None, [*found.places, found.mine])))
    names, entries = PlayerNames(place.player_id for place in places), []
    for p in places:
        name, cells = names.of(p.player_id), [p.rating, p.deviation, p.matches]
        entries.append(RankingRow(p, name, str(p.rating), p == found.mine, cells))
    columns = {"rating": _("Rating"), "deviation": _("Deviation"), "matches": _("Matches")}
    return Ranking(game, None, _("Ratings"), entries, columns)


def ranking_on(
    request: WebRequest, game: Game[Any], board: Board, material_id: int | None = None
) -> Ranking:
    found = bus.ask(GetBoard(request.actor, game.id, board.id, material_id, chosen_group(request)))
    places = list(dict.fromkeys(filter(None, [*found.places, found.mine])))
    names, entries = PlayerNames(place.player_id for place in places), []
    for best in places:
        value = Decimal(best.value).scaleb(-3 if board.is_timed else 0)
        shown = _clock(best.value) if board.is_timed else number_format(value, force_grouping=True)
        name = names.of(best.player_id)
        entries.append(RankingRow(best, name, shown, best == found.mine, [value, best.set_at]))
    measure = f"{_(board.measure)} (s)" if board.is_timed else _(board.measure)
    columns = {"value": measure, "set_at": _("Finished (UTC)")}
    return Ranking(game, board, _title(board), entries, columns)


def _title(board: Board) -> str:
    parts = _(board.contest), board.subject, board.level and _(board.level)
    return " · ".join([*filter(None, parts), *map(_, board.variations)])


def _clock(ms: int) -> str:
    return f"{durations.clock(ms)}{get_format('DECIMAL_SEPARATOR')}{ms % 1000:03}"
