"""Keeps each player's progress in each game."""

from uuid import UUID

from fliperama.bus import handles
from fliperama.contracts.career import Play, Progress
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchInfo, play_of
from fliperama.contracts.stats import GetProgress
from fliperama.services.stats.models import Standing


def own_seats(match: MatchInfo, player_id: UUID) -> list[int]:
    """Those that the player held from start to finish."""
    substituted = {change.seat for change in match.substitutions}
    return [seat for seat in match.fixture.seats_of(player_id) if seat not in substituted]


def plays_of(match: MatchInfo, player_id: UUID) -> list[Play]:
    result = match.outcome and match.outcome.result
    return (
        [play_of(match.fixture, result, s) for s in own_seats(match, player_id)] if result else []
    )


def record_progress(match: MatchInfo, player_id: UUID) -> None:
    game = find_game(match.fixture.game)
    for play in plays_of(match, player_id):
        standings = Standing.objects.select_for_update()
        standing, _ = standings.get_or_create(player_id=player_id, game=game.id)
        standing.progress = game.career.record(standing.progress, play)
        standing.save()


@handles(GetProgress)
def get_progress(request: GetProgress) -> dict[str, Progress]:
    standings = Standing.objects.filter(player_id=request.player_id)
    return {standing.game: standing.progress for standing in standings}
