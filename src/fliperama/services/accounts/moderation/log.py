"""The log of what GMs and admins have done."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from fliperama.bus import consumes
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.moderation import MAX_LOG_DETAIL_LENGTH, Moderated, ModerationAction
from fliperama.runtime.periodic_jobs import every
from fliperama.services.accounts.models import ModerationEntry, Player

RETENTION = timedelta(days=365)


def record(
    action: ModerationAction, actor_id: UUID, player_id: UUID | None = None, detail: str = ""
) -> None:
    """Call it in the transaction that makes the change."""
    ModerationEntry.objects.create(
        action=action, actor_id=actor_id, player_id=player_id, detail=detail[:MAX_LOG_DETAIL_LENGTH]
    )


@consumes(Moderated, "accounts")
def record_from_elsewhere(event: Moderated) -> None:
    known = Player.objects.in_bulk(filter(None, (event.actor_id, event.player_id)))
    ModerationEntry.objects.create(
        action=event.action,
        at=event.at,
        actor=known.get(event.actor_id),
        player=known.get(event.player_id),
        event=event.event,
        detail=event.detail,
    )


@consumes(PlayerDeleted, "accounts")
def forget_names(event: PlayerDeleted) -> None:
    """An entry outlives its player, but not their name."""
    naming = (ModerationAction.RENAMED, ModerationAction.ACCOUNT_RENAMED, ModerationAction.BANNED)
    ModerationEntry.objects.filter(action__in=naming, player=None).exclude(detail="").update(
        detail=""
    )


@every(seconds=3600)
def delete_old_entries() -> None:
    ModerationEntry.objects.filter(at__lt=timezone.now() - RETENTION).delete()
