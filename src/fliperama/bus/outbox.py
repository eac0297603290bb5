"""Relays stored events to the queues or to their consumers, and retries those that fail."""

import logging
from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama.bus import registry, tracing
from fliperama.bus.models import ConsumedEvent, OutboxEvent
from fliperama.bus.transport import get_transport
from fliperama.contracts.messages import Refusal

MAX_BACKOFF_S = 300
MAX_ATTEMPTS = 10
"""Ten attempts take about a quarter of an hour. Then the event is set aside for an admin."""
CONSUMED_EVENT_RETENTION = timedelta(days=7)

logger = logging.getLogger(__name__)


def relay() -> bool:
    """Relay every due event, and those that their consumers publish. False if there was none."""
    waiting, was_busy = OutboxEvent.objects.filter(is_set_aside=False).order_by("due_at"), False
    while due := list(waiting.filter(due_at__lte=timezone.now())[:100]):
        was_busy = True
        for row in due:
            tracing.request_id.set(row.original_id.hex)
            try:
                _relay_one(row)
            except Refusal:  # The queues cannot be reached. This does not count as an attempt.
                return was_busy
    return was_busy


def undelivered(row: OutboxEvent) -> list[OutboxEvent]:
    """A copy of the event for each of its consumers that has not processed it yet."""
    consumed = ConsumedEvent.objects.filter(event_id=row.original_id)
    done = set(consumed.values_list("consumer", flat=True))
    return [row.copy_for(consumer) for consumer in row.consumers if consumer not in done]


def delete_old_consumed_events() -> None:
    if settings.CONFIG.has_database:
        cutoff = timezone.now() - CONSUMED_EVENT_RETENTION
        old = ConsumedEvent.objects.filter(consumed_at__lt=cutoff)
        old.exclude(event_id__in=OutboxEvent.objects.values("id")).delete()


def _relay_one(row: OutboxEvent) -> None:
    if not row.consumer and get_transport().enqueue(row.id, row.name, row.body):
        row.delete()
    elif _claim(row):
        errors = {consumer: _deliver(row, consumer) for consumer in row.consumers}
        failed = [_failed_copy(row, consumer, error) for consumer, error in errors.items() if error]
        if failed:
            with transaction.atomic():
                row.delete()
                OutboxEvent.objects.bulk_create(failed, ignore_conflicts=True)
        else:
            row.delete()


def _claim(row: OutboxEvent) -> bool:
    """Schedule the next attempt before making this one, so that a crash counts as a failure."""
    unclaimed = OutboxEvent.objects.filter(id=row.id, attempts=row.attempts)
    backoff = timedelta(seconds=min(2**row.attempts, MAX_BACKOFF_S))
    row.attempts, row.due_at = row.attempts + 1, timezone.now() + backoff
    return unclaimed.update(attempts=row.attempts, due_at=row.due_at) == 1


def _deliver(row: OutboxEvent, consumer: str) -> str:
    """Run one consumer on the event. Returns the error, or an empty string on success."""
    if row.attempts > MAX_ATTEMPTS:
        return row.error or "The process stopped during each attempt."
    try:
        event = msgspec.json.decode(row.body, type=registry.event_types[row.name])
        with transaction.atomic():
            _, is_new = ConsumedEvent.objects.get_or_create(
                event_id=row.original_id, consumer=consumer
            )
            if is_new:
                registry.consumers[row.name][consumer](event)
    except Exception as error:
        logger.exception("%s could not take %s", consumer, row.name)
        return repr(error)[:500]
    return ""


def _failed_copy(row: OutboxEvent, consumer: str, error: str) -> OutboxEvent:
    copy = row.copy_for(consumer)
    copy.error = error
    if copy.attempts >= MAX_ATTEMPTS:  # The admin's page shows `due_at` as the time of failure.
        copy.is_set_aside, copy.due_at = True, timezone.now()
    return copy
