"""Keeps each event in the database until it is in a queue, or every consumer has taken it."""

import logging
import threading
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID, uuid5

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama.bus import registry, tracing
from fliperama.bus.models import Envelope, Receipt
from fliperama.bus.transport import carrier
from fliperama.contracts.messages import Event, Refusal

MAX_BACKOFF_S = 300
MAX_ATTEMPTS = 10
"""They take about a quarter of an hour. Then the event is set aside for an admin."""
RECEIPTS_KEPT = timedelta(days=7)

logger = logging.getLogger(__name__)
news = threading.Event()
"""Set when a transaction that published or received something has committed."""


def record(event: Event) -> None:
    Envelope.objects.create(name=type(event).__name__, body=msgspec.json.encode(event).decode())
    transaction.on_commit(news.set)


def receive(service: str, events: Iterable[tuple[UUID, str, str]]) -> None:
    """Take events from the service's queue, each as its id, name and body."""
    arrived = [
        _addressed(Envelope(id=event_id, name=name, body=body), consumer)
        for event_id, name, body in events
        for consumer in registry.consumers.get(name, ())
        if registry.service_of(consumer) == service
    ]
    if arrived:
        Envelope.objects.bulk_create(arrived, ignore_conflicts=True)
        news.set()


def relay() -> bool:
    """Deliver all that is due, including the events that this causes. Says if there was any."""
    waiting, was_busy = Envelope.objects.filter(is_set_aside=False).order_by("due_at"), False
    while due := list(waiting.filter(due_at__lte=timezone.now())[:100]):
        was_busy = True
        for envelope in due:
            tracing.request_id.set((envelope.event_id or envelope.id).hex)
            try:
                _pass_on(envelope)
            except Refusal:  # The queues cannot be reached, which is no fault of the event's.
                return was_busy
    return was_busy


def owed(envelope: Envelope) -> list[Envelope]:
    """The event in an envelope for each consumer that has yet to take it."""
    consumers = [envelope.consumer] if envelope.consumer else registry.consumers[envelope.name]
    receipts = Receipt.objects.filter(event_id=envelope.event_id or envelope.id)
    done = set(receipts.values_list("service", flat=True))
    return [_addressed(envelope, consumer) for consumer in consumers if consumer not in done]


def _pass_on(envelope: Envelope) -> None:
    if not envelope.consumer and carrier().send(envelope.id, envelope.name, envelope.body):
        envelope.delete()
    elif _claim(envelope):
        consumers = [envelope.consumer] if envelope.consumer else registry.consumers[envelope.name]
        errors = {consumer: _deliver(envelope, consumer) for consumer in list(consumers)}
        failed = [_addressed(envelope, name, error) for name, error in errors.items() if error]
        if failed:
            with transaction.atomic():
                envelope.delete()
                Envelope.objects.bulk_create(failed, ignore_conflicts=True)
        else:
            envelope.delete()


def _claim(envelope: Envelope) -> bool:
    """Schedule the next attempt before making this one, so that a crash is just a failure."""
    unclaimed = Envelope.objects.filter(id=envelope.id, attempts=envelope.attempts)
    backoff = timedelta(seconds=min(2**envelope.attempts, MAX_BACKOFF_S))
    envelope.attempts, envelope.due_at = envelope.attempts + 1, timezone.now() + backoff
    return unclaimed.update(attempts=envelope.attempts, due_at=envelope.due_at) == 1


def _deliver(envelope: Envelope, consumer: str) -> str:
    """Returns what went wrong, if anything did."""
    if envelope.attempts > MAX_ATTEMPTS:
        return envelope.error or "The process stopped during each attempt."
    try:
        event = msgspec.json.decode(envelope.body, type=registry.event_types[envelope.name])
        with transaction.atomic():
            event_id = envelope.event_id or envelope.id
            _, is_new = Receipt.objects.get_or_create(event_id=event_id, service=consumer)
            if is_new:
                registry.consumers[envelope.name][consumer](event)
    except Exception as error:
        logger.exception("%s could not take %s", consumer, envelope.name)
        return repr(error)[:500]
    return ""


def _addressed(envelope: Envelope, consumer: str, error: str = "") -> Envelope:
    event_id = envelope.event_id or envelope.id
    is_set_aside = envelope.is_set_aside or (bool(error) and envelope.attempts >= MAX_ATTEMPTS)
    return Envelope(
        id=uuid5(event_id, consumer),
        event_id=event_id,
        consumer=consumer,
        name=envelope.name,
        body=envelope.body,
        attempts=envelope.attempts,
        due_at=timezone.now() if error and is_set_aside else envelope.due_at,
        error=error or envelope.error,
        is_set_aside=is_set_aside,
    )


@registry.every(seconds=3600)
def forget_old_receipts() -> None:
    if settings.CONFIG.has_database:
        old = Receipt.objects.filter(received_at__lt=timezone.now() - RECEIPTS_KEPT)
        old.exclude(event_id__in=Envelope.objects.values("id")).delete()
