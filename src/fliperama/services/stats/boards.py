"""Each player's best mark on each of the boards that a game brings."""

from uuid import UUID

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.analysis import Board
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.material import GetMaterial, MaterialRef
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.stats import PLACES_PER_BOARD, BoardEntry, BoardRanking, GetBoard
from fliperama.services.stats.careers import plays_of
from fliperama.services.stats.models import Mark, Record


def enter(record: Record, match: MatchInfo, player_id: UUID) -> None:
    game = find_game(record.game)
    if game.mode(match.fixture.mode).is_assisted(match.fixture.options):
        return
    for play in plays_of(match, player_id):
        for board_id, value in game.analyst.marks(play).items():
            merit = -value if _board(record.game, board_id, play.material).is_timed else value
            fresh = {"value": value, "merit": merit, "record": record, "set_at": record.finished_at}
            best, _ = Mark.objects.select_for_update().get_or_create(
                player_id=player_id, game=record.game, board=board_id, defaults=fresh
            )
            if merit > best.merit or (merit == best.merit and record.finished_at < best.set_at):
                Mark.objects.filter(id=best.id).update(**fresh)


@handles(GetBoard)
def get_board(request: GetBoard) -> BoardRanking:
    material = (
        bus.ask(GetMaterial(request.actor, request.material_id)) if request.material_id else None
    )
    board = _board(request.game, request.board, material)
    marks = Mark.objects.filter(game=request.game, board=board.id)
    best = list(marks.order_by("-merit", "set_at")[:PLACES_PER_BOARD])
    merits = [mark.merit for mark in best]
    own = marks.filter(player_id=request.actor.player_id).first() if request.actor else None
    mine = _placed(own, 1 + marks.filter(merit__gt=own.merit).count()) if own else None
    return BoardRanking([_placed(mark, 1 + merits.index(mark.merit)) for mark in best], mine)


def _placed(mark: Mark, place: int) -> BoardEntry:
    return BoardEntry(place, mark.player_id, mark.value, mark.record_id, mark.set_at)


def _board(game_id: str, board_id: str, material: MaterialRef | None) -> Board:
    analyst = find_game(game_id).analyst
    for board in analyst.boards_of(material) if material else analyst.boards:
        if board.id == board_id:
            return board
    raise Refusal(RefusalReason.BAD_OPTIONS)
