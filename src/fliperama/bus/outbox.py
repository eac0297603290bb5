"""Relays stored events to the queues or to their consumers, and retries those that fail."""

import logging
from contextlib import suppress
from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama.bus import outbox_queries, registry, tracing
from fliperama.bus.models import ConsumedEvent, OutboxEvent
from fliperama.bus.transport import get_transport
from fliperama.bus.urgent_events import backlog
from fliperama.contracts.messages import Refusal

BATCH_SIZE = 50
MAX_BACKOFF_S = 300
MAX_ATTEMPTS = 10
"""Ten attempts take about a quarter of an hour. Then the event is set aside for an admin."""
CONSUMED_EVENT_RETENTION = timedelta(days=7)

logger = logging.getLogger(__name__)


def relay() -> bool:
    """Relay every due event, and those that their consumers publish. False if there was none."""
    was_busy = False
    # A refusal means that the queues cannot be reached. That does not count as an attempt.
    with backlog, suppress(Refusal):
        while batch := _next_batch():
            was_busy = True
            _relay_batch(batch)
    return was_busy


def lag_s() -> float:
    """How long the relay has kept an urgent event waiting for its first attempt.

    It is 0 while the relay is idle or only retries. Any thread may ask, and it makes no query.
    """
    return backlog.lag_s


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


def _next_batch() -> list[OutboxEvent]:
    """Only urgent events, if any is due."""
    backlog.note_reading()
    due = outbox_queries.due(BATCH_SIZE)
    urgent = [row for row in due if row.is_urgent]
    if any(row.attempts == 0 for row in urgent):
        backlog.note_found()
    elif len(urgent) < BATCH_SIZE:
        backlog.note_caught_up()
    return urgent or due


def _relay_batch(batch: list[OutboxEvent]) -> None:
    """First attempts share a claim and a deletion.

    A crash counts against all the events that share a claim. So each retry is made alone, and an
    event that kills the process costs the others only one attempt.
    """
    local = _send_to_queues(batch)
    retries = [row for row in local if row.attempts]
    if fresh := [row for row in local if not row.attempts]:
        _attempt(fresh)
    if batch[0].is_urgent and len(batch) < BATCH_SIZE:
        backlog.note_caught_up()
    for row in retries:
        _let_urgent_events_pass()
        _attempt([row])


def _send_to_queues(batch: list[OutboxEvent]) -> list[OutboxEvent]:
    """Returns the events that are for this process's own consumers instead."""
    sent: list[OutboxEvent] = []
    local: list[OutboxEvent] = []
    try:
        for row in batch:
            is_sent = not row.consumer and get_transport().enqueue(row.id, row.name, row.body)
            (sent if is_sent else local).append(row)
    finally:
        outbox_queries.delete(sent)
    return local


def _attempt(rows: list[OutboxEvent]) -> None:
    """Schedule the next attempt before making this one, so that a crash counts as a failure."""
    attempts, delivered = rows[0].attempts, []
    backoff = timedelta(seconds=min(2**attempts, MAX_BACKOFF_S))
    for row in outbox_queries.claim(rows, attempts, timezone.now() + backoff):
        if attempts == 0 and not row.is_urgent:
            _let_urgent_events_pass()
        tracing.request_id.set(row.original_id.hex)
        errors = {consumer: _deliver(row, consumer) for consumer in row.consumers}
        failed = [_failed_copy(row, consumer, error) for consumer, error in errors.items() if error]
        if failed:
            with transaction.atomic():
                outbox_queries.delete([row])
                OutboxEvent.objects.bulk_create(failed, ignore_conflicts=True)
        else:
            delivered.append(row)
    outbox_queries.delete(delivered)


def _let_urgent_events_pass() -> None:
    """Relay those that have come since the batch was read.

    Their retries wait, because a crash in one would count against the interrupted events again.
    """
    if backlog.has_unread:
        while fresh := [row for row in _next_batch() if row.is_urgent and not row.attempts]:
            _relay_batch(fresh)


def _deliver(row: OutboxEvent, consumer: str) -> str:
    """Run one consumer on the event. Returns the error, or an empty string on success."""
    if row.attempts > MAX_ATTEMPTS:
        return row.error or "The process stopped during each attempt."
    try:
        event = msgspec.json.decode(row.body, type=registry.event_types[row.name])
        with transaction.atomic():
            if outbox_queries.mark_consumed(row.original_id, consumer):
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
