"""Writes a batch of checkpoints. It blocks, so the writer calls it off the loop.

The SQL is plain, because the ORM would cost several times what the database does.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime
from uuid import UUID

from django.db import connection, transaction
from msgspec import Struct

from fliperama import bus
from fliperama.contracts.matches import Fixture, LineupChanged

POSTGRESQL_ROW = "(%s::uuid, %s, %s::bytea, %s::bytea, %s::timestamptz, %s::bytea)"
POSTGRESQL_SAVE = """
    WITH ours AS (
        SELECT given.* FROM (VALUES {rows}) given (id, fence, checkpoint, listing, expiry, inputs)
        JOIN matches_match stored USING (id, fence)
        WHERE stored.outcome IS NULL ORDER BY id FOR UPDATE OF stored
    ), batches AS (
        INSERT INTO matches_inputbatch (match_id, inputs)
        SELECT id, inputs FROM ours WHERE inputs IS NOT NULL
    )
    UPDATE matches_match
    SET checkpoint = ours.checkpoint, listing = ours.listing, expires_at = ours.expiry
    FROM ours WHERE matches_match.id = ours.id RETURNING ours.id
"""
SQLITE_UPDATE = """
    UPDATE matches_match SET checkpoint = %s, listing = %s, expires_at = %s
    WHERE id = %s AND fence = %s AND outcome IS NULL
"""
SQLITE_INSERT = "INSERT INTO matches_inputbatch (match_id, inputs) VALUES (%s, %s)"


class CheckpointWrite(Struct, frozen=True):
    """A checkpoint on its way to the database."""

    match_id: UUID
    fence: int
    checkpoint: bytes
    listing: bytes | None
    expires_at: datetime
    inputs: bytes | None
    new_lineup: Fixture | None


def save(rows: Sequence[CheckpointWrite]) -> set[UUID]:
    """Save the checkpoints in one commit.

    Returns the matches that were written. The others are over, or have a new owner.
    """
    write = _write_postgresql if connection.vendor == "postgresql" else _write_sqlite
    lineups = [row.new_lineup for row in rows if row.new_lineup]
    with transaction.atomic() if lineups else nullcontext():
        written = write(rows)
        for lineup in lineups:
            if lineup.match_id in written:
                bus.publish(LineupChanged(lineup))
    return written


def _write_postgresql(rows: Sequence[CheckpointWrite]) -> set[UUID]:
    """One statement, which needs no transaction: round trips are most of a batch's cost."""
    values = [
        value
        for r in rows
        for value in (r.match_id, r.fence, r.checkpoint, r.listing, r.expires_at, r.inputs)
    ]
    with connection.cursor() as cursor:
        cursor.execute(POSTGRESQL_SAVE.format(rows=", ".join([POSTGRESQL_ROW] * len(rows))), values)
        return {match_id for (match_id,) in cursor.fetchall()}


@transaction.atomic
def _write_sqlite(rows: Sequence[CheckpointWrite]) -> set[UUID]:
    written = set()
    with connection.cursor() as cursor:
        for row in rows:
            key, expiry = row.match_id.hex, connection.ops.adapt_datetimefield_value(row.expires_at)
            cursor.execute(SQLITE_UPDATE, (row.checkpoint, row.listing, expiry, key, row.fence))
            if cursor.rowcount:
                written.add(row.match_id)
                if row.inputs:
                    cursor.execute(SQLITE_INSERT, (key, row.inputs))
    return written
