"""Slows down a player who writes too much, whatever their address and however many their tabs."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.services.chat.models import Pace

BURST = 10
INTERVAL = timedelta(seconds=2)


def spend(player_id: UUID) -> None:
    """Call it in the transaction of the write, so that a refused write costs nothing."""
    now = timezone.now()
    paces = Pace.objects.select_for_update()
    pace, _ = paces.get_or_create(player_id=player_id, defaults={"rested_at": now})
    pace.rested_at = max(pace.rested_at, now) + INTERVAL
    if pace.rested_at > now + BURST * INTERVAL:
        raise Refusal(RefusalReason.TOO_FAST)
    pace.save()
