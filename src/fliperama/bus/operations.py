"""What every service answers: whether it is up, and which events it has set aside."""

from django.conf import settings
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from fliperama.bus import outbox
from fliperama.bus.models import Envelope
from fliperama.bus.registry import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.health import ListStuckEvents, PingService, SettleStuckEvent, StuckEvent

MAX_LISTED = 100
MAX_BODY_LENGTH = 2000


@handles(PingService)
def ping(request: PingService) -> None:
    if settings.CONFIG.has_database:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")


@handles(ListStuckEvents)
def list_stuck_events(request: ListStuckEvents) -> list[StuckEvent]:
    request.actor.require(Role.ADMIN)
    return [
        StuckEvent(
            e.id, e.name, e.consumer, e.body[:MAX_BODY_LENGTH], e.error, e.attempts, e.due_at
        )
        for e in _stuck_in(request.service).order_by("due_at")[:MAX_LISTED]
    ]


@handles(SettleStuckEvent)
def settle_stuck_event(request: SettleStuckEvent) -> None:
    request.actor.require(Role.ADMIN)
    stuck = _stuck_in(request.service).filter(id=request.envelope_id)
    if request.retries:
        stuck.update(is_set_aside=False, attempts=outbox.MAX_ATTEMPTS - 1, due_at=timezone.now())
        outbox.news.set()
    else:
        stuck.delete()


def _stuck_in(service: str) -> QuerySet[Envelope]:
    is_theirs = Q(consumer=service) | Q(consumer__startswith=f"{service}.")
    return Envelope.objects.filter(is_theirs, is_set_aside=True)
