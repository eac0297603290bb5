"""Keeps each event in the database until every service that consumes it has done so."""

import logging
import threading
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from fliperama.bus import registry
from fliperama.bus.models import Envelope, Receipt
from fliperama.contracts.messages import Event

LONGEST_BACKOFF_S = 300
RECEIPTS_KEPT = timedelta(days=7)

logger = logging.getLogger(__name__)
news = threading.Event()
"""Set when a transaction that published something has committed."""


def record(event: Event) -> None:
    Envelope.objects.create(name=type(event).__name__, body=msgspec.json.encode(event).decode())
    transaction.on_commit(news.set)


def relay() -> None:
    """Deliver all that is due, including the events that this causes."""
    while due := list(Envelope.objects.filter(due_at__lte=timezone.now()).order_by("due_at")[:100]):
        for envelope in due:
            if _claim(envelope) and _deliver(envelope):
                envelope.delete()


def _claim(envelope: Envelope) -> bool:
    """Schedule the next attempt before making this one, so that a crash is just a failure."""
    backoff = timedelta(seconds=min(2**envelope.attempts, LONGEST_BACKOFF_S))
    unclaimed = Envelope.objects.filter(id=envelope.id, attempts=envelope.attempts)
    return unclaimed.update(attempts=envelope.attempts + 1, due_at=timezone.now() + backoff) == 1


def _deliver(envelope: Envelope) -> bool:
    delivered = True
    for service, consume in registry.consumers[envelope.name].items():
        try:
            event = msgspec.json.decode(envelope.body, type=registry.event_types[envelope.name])
            with transaction.atomic():
                _, is_new = Receipt.objects.get_or_create(event_id=envelope.id, service=service)
                if is_new:
                    consume(event)
        except Exception:
            logger.exception("%s could not take %s, and will try again", service, envelope.name)
            delivered = False
    return delivered


@registry.every(seconds=3600)
def forget_old_receipts() -> None:
    old = Receipt.objects.filter(received_at__lt=timezone.now() - RECEIPTS_KEPT)
    old.exclude(event_id__in=Envelope.objects.values("id")).delete()
