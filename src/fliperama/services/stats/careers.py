"""Keeps each player's progress in each game."""

from fliperama.bus import consumes, handles
from fliperama.contracts.career import Progress
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import MatchFinished, play_of
from fliperama.contracts.stats import GetProgress
from fliperama.services.stats.models import Standing


@consumes(MatchFinished, "stats.careers")
def record_progress(event: MatchFinished) -> None:
    fixture, result = event.fixture, event.outcome.result
    career = find_game(fixture.game).career
    substituted = {change.seat for change in event.outcome.substitutions}
    for seat, who in enumerate(fixture.occupants):
        if result and who.player_id and seat not in substituted:
            standings = Standing.objects.select_for_update()
            standing, _ = standings.get_or_create(player_id=who.player_id, game=fixture.game)
            standing.progress = career.record(standing.progress, play_of(fixture, result, seat))
            standing.save()


@handles(GetProgress)
def get_progress(request: GetProgress) -> dict[str, Progress]:
    standings = Standing.objects.filter(player_id=request.player_id)
    return {standing.game: standing.progress for standing in standings}
