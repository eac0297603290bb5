"""Keeps each player's personal best on each of a game's boards, and ranks them."""

from uuid import UUID

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.analysis import Board
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.material import GetMaterial, MaterialRef
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import BoardEntry, BoardRanking, GetBoard
from fliperama.services.stats.careers import plays_of
from fliperama.services.stats.models import PersonalBest, RecordedMatch
from fliperama.services.stats.ranked_players import places_shown, ranked


def update_bests(recorded: RecordedMatch, match: MatchInfo, player_id: UUID) -> None:
    """Update the player's personal bests with this match, unless it was assisted."""
    game = find_game(recorded.game)
    if game.mode(match.fixture.mode).is_assisted(match.fixture.options):
        return
    at = recorded.finished_at
    for play in plays_of(match, player_id):
        for board_id, value in game.analyst.marks(play).items():
            merit = -value if _board(recorded.game, board_id, play.material).is_timed else value
            fresh = {"value": value, "merit": merit, "match": recorded, "set_at": at}
            best, _ = PersonalBest.objects.select_for_update().get_or_create(
                player_id=player_id, game=recorded.game, board=board_id, defaults=fresh
            )
            if merit > best.merit or (merit == best.merit and at < best.set_at):
                PersonalBest.objects.filter(id=best.id).update(**fresh)


@handles(GetBoard)
def get_board(request: GetBoard) -> BoardRanking:
    material_id = request.material_id
    material = bus.ask(GetMaterial(request.actor, material_id)) if material_id else None
    board = _board(request.game, request.board, material)
    bests = ranked(PersonalBest.objects.filter(game=request.game, board=board.id), request)
    top = list(bests.order_by("-merit", "set_at")[: places_shown(request)])
    merits = [best.merit for best in top]
    own = bests.filter(player_id=request.actor.player_id).first() if request.actor else None
    mine = _placed(own, 1 + bests.filter(merit__gt=own.merit).count()) if own else None
    return BoardRanking([_placed(best, 1 + merits.index(best.merit)) for best in top], mine)


def _placed(best: PersonalBest, place: int) -> BoardEntry:
    return BoardEntry(place, best.player_id, best.value, best.match_id, best.set_at)


def _board(game_id: str, board_id: str, material: MaterialRef | None) -> Board:
    if board := find_game(game_id).analyst.find_board(board_id, material):
        return board
    raise Refusal(Reason.BAD_OPTIONS)
