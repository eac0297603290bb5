"""What every service answers: whether it is up, and which events it has set aside."""

from django.conf import settings
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from fliperama.bus import outbox
from fliperama.bus.models import Envelope
from fliperama.bus.registry import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.operations import ListStuckEvents, Ping, SettleStuckEvent, StuckEvent

MOST_LISTED = 100
LONGEST_BODY = 2000


@handles(Ping)
def ping(request: Ping) -> None:
    if settings.CONFIG.has_database:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")


@handles(ListStuckEvents)
def list_stuck_events(request: ListStuckEvents) -> list[StuckEvent]:
    request.actor.require(Role.ADMIN)
    return [
        StuckEvent(e.id, e.name, e.consumer, e.body[:LONGEST_BODY], e.error, e.attempts, e.due_at)
        for e in _stuck_in(request.service).order_by("due_at")[:MOST_LISTED]
    ]


@handles(SettleStuckEvent)
def settle_stuck_event(request: SettleStuckEvent) -> None:
    request.actor.require(Role.ADMIN)
    stuck = _stuck_in(request.service).filter(id=request.envelope_id)
    if request.retries:
        stuck.update(is_set_aside=False, attempts=outbox.MOST_ATTEMPTS - 1, due_at=timezone.now())
        outbox.news.set()
    else:
        stuck.delete()


def _stuck_in(service: str) -> QuerySet[Envelope]:
    is_theirs = Q(consumer=service) | Q(consumer__startswith=f"{service}.")
    return Envelope.objects.filter(is_theirs, is_set_aside=True)
