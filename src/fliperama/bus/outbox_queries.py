"""The queries that the relay makes for every event, in plain SQL for SQLite and PostgreSQL.

The ORM takes several times as long to build one of these as the database takes to answer it.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection
from django.utils import timezone

from fliperama.bus import urgent_events
from fliperama.bus.models import OutboxEvent


class DueRow(msgspec.Struct, array_like=True):
    id: UUID
    name: str
    body: str
    attempts: int
    consumer: str
    event_id: UUID | None
    error: str


def due(limit: int) -> list[OutboxEvent]:
    """The urgent events come first, and then the oldest."""
    urgent = urgent_events.names() or [""]  # SQL has no empty list.
    sql = f"""
        SELECT id, name, body, attempts, consumer, event_id, error
        FROM bus_outboxevent WHERE NOT is_set_aside AND due_at <= %s
        ORDER BY name IN ({_placeholders(urgent)}) DESC, due_at LIMIT %s
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, [_timestamp(now := timezone.now()), *urgent, limit])
        found = msgspec.convert(cursor.fetchall(), list[DueRow])
    return [OutboxEvent(**msgspec.structs.asdict(row), due_at=now) for row in found]


def claim(rows: Sequence[OutboxEvent], attempts: int, due_at: datetime) -> list[OutboxEvent]:
    """Count an attempt at rows that have had `attempts`. Returns those that no other relay took."""
    ids = [row.id.hex for row in rows]
    # Two relays that waited for each other's rows could deadlock.
    skip_locked = "FOR UPDATE SKIP LOCKED" if connection.vendor == "postgresql" else ""
    sql = f"""
        UPDATE bus_outboxevent SET attempts = attempts + 1, due_at = %s WHERE id IN (
            SELECT id FROM bus_outboxevent
            WHERE attempts = %s AND id IN ({_placeholders(ids)}) {skip_locked}
        )
    """
    if _execute(sql, _timestamp(due_at), attempts, *ids) < len(rows):
        ours = OutboxEvent.objects.filter(id__in=ids, attempts=attempts + 1, due_at=due_at)
        our_ids = set(ours.values_list("id", flat=True))
        rows = [row for row in rows if row.id in our_ids]
    for row in rows:
        row.attempts, row.due_at = attempts + 1, due_at
    return list(rows)


def delete(rows: Sequence[OutboxEvent]) -> None:
    if ids := [row.id.hex for row in rows]:
        _execute(f"DELETE FROM bus_outboxevent WHERE id IN ({_placeholders(ids)})", *ids)


def mark_consumed(event_id: UUID, consumer: str) -> bool:
    """False if the consumer has processed the event already."""
    sql = """
        INSERT INTO bus_consumedevent (event_id, consumer, consumed_at) VALUES (%s, %s, %s)
        ON CONFLICT (event_id, consumer) DO NOTHING
    """
    return _execute(sql, event_id.hex, consumer, _timestamp(timezone.now())) == 1


def _execute(sql: str, *values: Any) -> int:
    """Returns the number of rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return int(cursor.rowcount)


def _placeholders(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))


def _timestamp(moment: datetime) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
