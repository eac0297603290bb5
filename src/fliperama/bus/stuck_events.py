"""Lets an admin list, retry or discard the events that were set aside after failing too often."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from fliperama.bus import outbox
from fliperama.bus.models import OutboxEvent, outbox_changed
from fliperama.bus.registry import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.health import ListStuckEvents, ResolveStuckEvent, StuckEvent

MAX_LISTED = 100
MAX_BODY_LENGTH = 2000


@handles(ListStuckEvents)
def list_stuck_events(request: ListStuckEvents) -> list[StuckEvent]:
    request.actor.require(Role.ADMIN)
    return [
        StuckEvent(
            e.id, e.name, e.consumer, e.body[:MAX_BODY_LENGTH], e.error, e.attempts, e.due_at
        )
        for e in _stuck_in(request.service).order_by("due_at")[:MAX_LISTED]
    ]


@handles(ResolveStuckEvent)
def resolve_stuck_event(request: ResolveStuckEvent) -> None:
    request.actor.require(Role.ADMIN)
    stuck = _stuck_in(request.service).filter(id=request.stuck_event_id)
    if request.should_retry:
        stuck.update(is_set_aside=False, attempts=outbox.MAX_ATTEMPTS - 1, due_at=timezone.now())
        outbox_changed.set()
    else:
        stuck.delete()


def _stuck_in(service: str) -> QuerySet[OutboxEvent]:
    of_service = Q(consumer=service) | Q(consumer__startswith=f"{service}.")
    return OutboxEvent.objects.filter(of_service, is_set_aside=True)
