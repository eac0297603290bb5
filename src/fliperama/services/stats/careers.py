"""Keeps each player's progress in each game."""

from typing import Any
from uuid import UUID

from msgspec import Struct

from fliperama.bus import handles
from fliperama.contracts.career import Career, Play, Progress
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchInfo, play_of
from fliperama.contracts.stats import GetProgress
from fliperama.runtime.plain_sql import select
from fliperama.services.stats.models import CareerProgress


class ProgressRow(Struct, array_like=True):
    game: str
    progress: dict[str, Any]


def own_seats(match: MatchInfo, player_id: UUID) -> list[int]:
    """Return the seats that the player held from start to finish."""
    substituted = {change.seat for change in match.substitutions}
    return [seat for seat in match.fixture.seats_of(player_id) if seat not in substituted]


def plays_of(match: MatchInfo, player_id: UUID) -> list[Play]:
    """A raid has none, since it earns no progress and no personal best."""
    if match.fixture.raid:
        return []
    result, seats = match.outcome and match.outcome.result, own_seats(match, player_id)
    return [play_of(match.fixture, result, seat) for seat in seats] if result else []


def record_progress(match: MatchInfo, player_id: UUID) -> None:
    game = find_game(match.fixture.game)
    if type(game.career).record is Career.record:  # The game keeps no progress.
        return
    for play in plays_of(match, player_id):
        stored = CareerProgress.objects.select_for_update()
        career, _ = stored.get_or_create(player_id=player_id, game=game.id)
        career.progress = game.career.record(career.progress, play)
        career.save()


@handles(GetProgress)
def get_progress(request: GetProgress) -> dict[str, Progress]:
    stored = select(ProgressRow, CareerProgress, "player_id = %s", request.player_id)
    return {career.game: career.progress for career in stored}
