"""What `stats` holds about one player: handing it over, and forgetting it."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction

from fliperama.bus import blobs, consumes, handles
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.stats import ExportStatsData, WhoHasPlayed
from fliperama.services.stats.models import Appearance, Record, Standing


@handles(WhoHasPlayed)
def who_has_played(request: WhoHasPlayed) -> frozenset[UUID]:
    appearances = Appearance.objects.filter(player_id__in=request.player_ids)
    return frozenset(appearances.values_list("player_id", flat=True).distinct())


@handles(ExportStatsData)
def export(request: ExportStatsData) -> dict[str, Any]:
    player_id = request.actor.player_id
    records = Record.objects.filter(appearance__player_id=player_id)
    return {
        "matches": list(records.order_by("appearance__finished_at").values("fixture", "outcome")),
        "progress": dict(
            Standing.objects.filter(player_id=player_id).values_list("game", "progress")
        ),
    }


@consumes(PlayerDeleted, "stats")
def forget(event: PlayerDeleted) -> None:
    """A match stays for as long as one of its players does, under an id that names nobody."""
    Appearance.objects.filter(player_id=event.player_id).delete()
    for record in Record.objects.filter(appearance=None):
        if replay_hash := record.outcome["replay_hash"]:
            transaction.on_commit(partial(blobs.delete, replay_hash))
        record.delete()
    Standing.objects.filter(player_id=event.player_id).delete()
