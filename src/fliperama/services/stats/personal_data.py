"""What `stats` holds about one player: handing it over, and forgetting it."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from fliperama.bus import blobs, consumes, handles
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.stats import ExportStatsData, FindPlayersWithMatches
from fliperama.services.stats.models import (
    CareerProgress,
    DeletedPlayer,
    MatchOpponent,
    Participation,
    PersonalBest,
    Rating,
    RecordedMatch,
)


@handles(FindPlayersWithMatches)
def find_players_with_matches(request: FindPlayersWithMatches) -> frozenset[UUID]:
    participations = Participation.objects.filter(player_id__in=request.player_ids)
    return frozenset(participations.values_list("player_id", flat=True).distinct())


@handles(ExportStatsData)
def export(request: ExportStatsData) -> dict[str, Any]:
    mine = Q(player_id=request.actor.player_id)
    matches = Participation.objects.filter(mine).order_by("finished_at")
    match = {"fixture": F("match__fixture"), "outcome": F("match__outcome")}
    ratings = Rating.objects.filter(mine)
    return {
        "matches": list(matches.values("tally", "rating_before", "rating_after", **match)),
        "progress": dict(CareerProgress.objects.filter(mine).values_list("game", "progress")),
        "ratings": list(ratings.values("game", "rating", "deviation", "volatility", "matches")),
        "marks": list(PersonalBest.objects.filter(mine).values("game", "board", "value", "set_at")),
    }


@consumes(PlayerDeleted, "stats")
def forget(event: PlayerDeleted) -> None:
    """Delete the player's rows. A match is kept if it has another player or a tournament."""
    player_id = event.player_id
    DeletedPlayer.objects.get_or_create(player_id=player_id)
    others = Participation.objects.filter(match=OuterRef("pk")).exclude(player_id=player_id)
    theirs = Q(participation__player_id=player_id, participation__tournament="")
    for recorded in RecordedMatch.objects.filter(theirs, ~Exists(others)).only("outcome"):
        if replay_hash := recorded.outcome["replay_hash"]:
            transaction.on_commit(partial(blobs.delete, replay_hash))
        recorded.delete()
    MatchOpponent.objects.filter(opponent_id=player_id).delete()
    for model in (Participation, CareerProgress, Rating, PersonalBest):
        model.objects.filter(player_id=player_id).delete()
