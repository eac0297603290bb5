"""The bus's tables, which every database has: events to deliver, and events already consumed."""

import threading
from collections.abc import Iterable
from uuid import UUID, uuid4, uuid5

import msgspec
from django.db import connection, models, transaction
from django.utils import timezone

from fliperama.bus import registry, urgent_events
from fliperama.contracts.messages import Event

outbox_changed = threading.Event()
"""Set when a new `OutboxEvent` has been committed, to wake the thread that relays the outbox."""


class OutboxEvent(models.Model):
    """An event that waits to be sent to the queues, or delivered to this process's consumers."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=100)
    body = models.TextField()
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    consumer = models.CharField(max_length=40, default="")
    """Set on a copy for one consumer only: the event came from a queue, or that consumer failed."""
    event_id = models.UUIDField(null=True)
    """On a copy for one consumer, the id of the original."""
    error = models.TextField(default="")
    is_set_aside = models.BooleanField(default=False)
    """True once every attempt has failed. The event then waits for an admin."""

    @classmethod
    def store_published(cls, event: Event) -> None:
        # The ORM would take several times as long to build this as the database takes to run it.
        sql = """
            INSERT INTO bus_outboxevent
                (id, name, body, due_at, attempts, consumer, error, is_set_aside)
            VALUES (%s, %s, %s, %s, 0, '', '', FALSE)
        """
        body, now = msgspec.json.encode(event).decode(), timezone.now()
        with connection.cursor() as cursor:
            due_at = connection.ops.adapt_datetimefield_value(now)
            cursor.execute(sql, [uuid4().hex, type(event).__name__, body, due_at])
        if event.is_urgent:
            transaction.on_commit(urgent_events.backlog.note_arrival)
        transaction.on_commit(outbox_changed.set)

    @classmethod
    def store_received(cls, service: str, events: Iterable[tuple[UUID, str, str]]) -> None:
        """Store events from the service's queue, each given as its id, name and body."""
        copies = [
            cls(id=event_id, name=name, body=body).copy_for(consumer)
            for event_id, name, body in events
            for consumer in registry.consumers.get(name, ())
            if registry.service_of(consumer) == service
        ]
        if copies:
            OutboxEvent.objects.bulk_create(copies, ignore_conflicts=True)
            if any(copy.is_urgent for copy in copies):
                urgent_events.backlog.note_arrival()
            outbox_changed.set()

    @property
    def original_id(self) -> UUID:
        return self.event_id or self.id

    @property
    def is_urgent(self) -> bool:
        return self.name in urgent_events.names()

    @property
    def consumers(self) -> list[str]:
        return [self.consumer] if self.consumer else list(registry.consumers[self.name])

    def copy_for(self, consumer: str) -> "OutboxEvent":
        """An unsaved copy for one consumer. Its id is always the same, so it is stored once."""
        return OutboxEvent(
            id=uuid5(self.original_id, consumer),
            event_id=self.original_id,
            consumer=consumer,
            name=self.name,
            body=self.body,
            attempts=self.attempts,
            due_at=self.due_at,
            error=self.error,
            is_set_aside=self.is_set_aside,
        )


class ConsumedEvent(models.Model):
    """Records that a consumer has processed an event, so that a second delivery is ignored."""

    event_id = models.UUIDField()
    consumer = models.CharField(max_length=40)
    consumed_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event_id", "consumer"], name="consumed_once")
        ]
