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
    Appearance,
    Forgotten,
    Mark,
    Meeting,
    Rating,
    Record,
    Standing,
)


@handles(FindPlayersWithMatches)
def who_has_played(request: FindPlayersWithMatches) -> frozenset[UUID]:
    appearances = Appearance.objects.filter(player_id__in=request.player_ids)
    return frozenset(appearances.values_list("player_id", flat=True).distinct())


@handles(ExportStatsData)
def export(request: ExportStatsData) -> dict[str, Any]:
    mine = Q(player_id=request.actor.player_id)
    matches = Appearance.objects.filter(mine).order_by("finished_at")
    record = {"fixture": F("record__fixture"), "outcome": F("record__outcome")}
    ratings = Rating.objects.filter(mine)
    return {
        "matches": list(matches.values("tally", "rating_before", "rating_after", **record)),
        "progress": dict(Standing.objects.filter(mine).values_list("game", "progress")),
        "ratings": list(ratings.values("game", "rating", "deviation", "volatility", "matches")),
        "marks": list(Mark.objects.filter(mine).values("game", "board", "value", "set_at")),
    }


@consumes(PlayerDeleted, "stats")
def forget(event: PlayerDeleted) -> None:
    """A match stays while it has a player or a tournament, under an id that names nobody."""
    player_id = event.player_id
    Forgotten.objects.get_or_create(player_id=player_id)
    others = Appearance.objects.filter(record=OuterRef("pk")).exclude(player_id=player_id)
    theirs = Record.objects.filter(appearance__player_id=player_id, appearance__tournament="")
    for record in theirs.filter(~Exists(others)).only("outcome"):
        if replay_hash := record.outcome["replay_hash"]:
            transaction.on_commit(partial(blobs.delete, replay_hash))
        record.delete()
    Meeting.objects.filter(opponent_id=player_id).delete()
    for model in (Appearance, Standing, Rating, Mark):
        model.objects.filter(player_id=player_id).delete()
