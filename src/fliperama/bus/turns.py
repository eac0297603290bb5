"""Locks for what has no row to lock."""

from django.db import connection


def take_turn(name: str) -> None:
    """Wait for other transactions that gave this name, where there may be no row to lock.

    On SQLite, a transaction is alone already.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
